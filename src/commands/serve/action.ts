import { once } from 'node:events';
import { pino } from 'pino';
import { createBot } from '../../bot/bot.js';
import { memoryQueue } from '../../bot/queue/memory.js';
import { startServer, webhookPath } from '../../bot/server.js';
import { connect } from '../../github/access.js';
import { createApp } from '../../github/app.js';
import { hasStatus } from '../../github/errors.js';
import { UserError } from '../../user-error.js';
import { readSettings } from './settings.js';

/** Inside the 30 s that Kubernetes allows before it kills. */
const graceMs = 25_000;

export async function serve(env: NodeJS.ProcessEnv): Promise<void> {
  const settings = readSettings(env);
  const connection = connect(env);
  const app = createApp(connection, settings.credentials);
  const log = pino({ level: settings.logLevel, formatters: { level: (level) => ({ level }) } });
  const stopped = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);

  const { baseUrl } = connection;
  const server = await startServer({ ...settings, baseUrl, app, bot: createBot(), queue: memoryQueue(), log });
  log.info({ host: settings.host, port: server.port, path: webhookPath }, 'Listening');

  // An unreachable GitHub comes back, and the sweep is retried. A refused key does not.
  const refused = app.login().then(
    () => stopped,
    (error: unknown) => {
      if (hasStatus(error, 404)) throw new UserError('GitHub knows no such app. Check APP_ID and GITHUB_API_URL.');
      if (hasStatus(error, 401)) throw error;
      return stopped;
    },
  );
  try {
    await Promise.race([stopped, refused]);
    log.info({}, 'Draining');
  } finally {
    await server.stop(graceMs);
  }
}
