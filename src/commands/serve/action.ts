import { once } from 'node:events';
import { type Logger, pino } from 'pino';
import { type Backend, openBackend } from '../../bot/queue/backend.js';
import { createMetrics } from '../../bot/server/metrics.js';
import { startServer } from '../../bot/server/server.js';
import { webhookPath } from '../../bot/server/webhooks.js';
import { connect } from '../../github/access.js';
import { createApp } from '../../github/app.js';
import { hasStatus } from '../../github/errors.js';
import { unknownAppMessage } from '../../github/registration.js';
import { UserError } from '../../user-error.js';
import { loadEnvironment } from '../environment.js';
import { readSettings, type ServeSettings } from './settings.js';

/** Inside the 30 s that Kubernetes allows before it kills. */
const graceMs = 25_000;
const lastMomentMs = 29_000;

export async function serve(envFile: string | undefined): Promise<void> {
  const settings = readSettings(loadEnvironment(envFile));
  const log = pino({ level: settings.logLevel, formatters: { level: (level) => ({ level }) } });
  const backend = await openBackend(settings.databaseUrl, log);
  await serveUntilStopped(backend, settings, log).finally(backend.close);
}

async function serveUntilStopped(backend: Backend, settings: ServeSettings, log: Logger): Promise<void> {
  const { bot, queue, pacer, outcomes } = backend;
  const metrics = createMetrics(queue);
  const connection = { ...connect(process.env, pacer), onResponse: metrics.onResponse };
  const app = createApp(connection, settings.credentials);
  const stopped = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);

  const { baseUrl } = connection;
  const server = await startServer({ ...settings, baseUrl, app, bot, queue, outcomes, metrics, log });
  log.info({ host: settings.host, port: server.port, path: webhookPath, queue: backend.name }, 'Listening');

  // An unreachable GitHub comes back, and the sweep is retried. A refused key does not.
  const refused = app.login().then(
    () => stopped,
    (error: unknown) => {
      if (hasStatus(error, 404)) throw new UserError(unknownAppMessage);
      if (hasStatus(error, 401)) throw error;
      return stopped;
    },
  );
  try {
    await Promise.race([stopped, refused]);
    log.info({}, 'Draining');
  } finally {
    // A job that waits for a silent peer does not hear the abort. Every write is safe to cut.
    setTimeout(() => process.exit(), lastMomentMs).unref();
    await server.stop(graceMs);
  }
}
