import { execFileSync, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onExit } from 'signal-exit';
import type { Outcome } from '../../src/bot/outcome.js';
import { UserError } from '../../src/user-error.js';
import type { LocalGitHub } from '../../test/github/index.js';

export type LoggedOutcome = Pick<Outcome, 'state' | 'detail' | 'migrations'>;

export interface App {
  readonly origin: string;
  /** Waits for the repository's first job to end. */
  outcomeOf(repository: string): Promise<LoggedOutcome>;
}

interface LogLine extends LoggedOutcome {
  readonly msg: string;
  readonly port?: number;
  readonly repository?: string;
  readonly reason?: string;
}

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const GUARD = new URL('../../test/guard/preload.mjs', import.meta.url).href;

/** Runs the built `sdkshift serve` against the local GitHub, and follows it by its log. */
export async function withApp(github: LocalGitHub, use: (app: App) => Promise<void>): Promise<void> {
  const env: NodeJS.ProcessEnv = {
    ...process.env,
    ...github.env,
    HOST: '127.0.0.1',
    PORT: '0',
    LOG_LEVEL: 'debug',
    // The user's own queue must not get the demo's jobs.
    DATABASE_URL: undefined,
    LOOPBACK_GUARD_REGISTRY: execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim(),
  };
  const child = spawn(process.execPath, ['--import', GUARD, CLI, 'serve'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const forget = onExit(() => void child.kill());
  const ended = once(child, 'close');

  const log: LogLine[] = [];
  const news = new EventEmitter();
  createInterface(child.stdout).on('line', (line) => news.emit('line', log.push(JSON.parse(line))));
  async function logged(wanted: (line: LogLine) => boolean): Promise<LogLine> {
    for (;;) {
      const line = log.find(wanted);
      if (line) return line;
      if (child.stdout.closed) throw new UserError('`sdkshift serve` stopped early. Its own message is above.');
      await Promise.race([once(news, 'line'), ended]);
    }
  }

  try {
    const { port } = await logged(({ msg }) => msg === 'Listening');
    await use({
      origin: `http://127.0.0.1:${port}`,
      async outcomeOf(name) {
        const line = await logged(
          ({ repository, msg }) => repository === name && ['Reconciled', 'Job failed', 'Job dropped'].includes(msg),
        );
        return line.msg === 'Reconciled' ? line : { state: 'failed', detail: line.reason, migrations: [] };
      },
    });
  } finally {
    child.kill();
    await ended;
    forget();
  }
}
