import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { onExit } from 'signal-exit';
import type { Outcome } from '../../src/bot/outcome.js';
import { UserError } from '../../src/user-error.js';
import type { LocalGitHub } from '../../test/github/index.js';
import type { Webhook } from '../../test/github/webhooks.js';

export type LoggedOutcome = Pick<Outcome, 'state' | 'detail' | 'migrations'>;

export interface App {
  readonly origin: string;
  /** Delivers the webhooks, and waits until the app has done all that follows from them. */
  tell(...webhooks: Webhook[]): Promise<void>;
  /** How the repository's last job ended. One with nothing to do gets no job. */
  outcomeOf(repository: string): LoggedOutcome;
}

interface LogLine extends LoggedOutcome {
  readonly msg: string;
  readonly port?: number;
  readonly repository?: string;
  readonly reason?: string;
}

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const GUARD = new URL('../../test/guard/preload.mjs', import.meta.url).href;
/** Longer than the delay between a job and the next that it asks for. */
const QUIET_MS = 3000;

/** Runs the built `sdkshift serve` against the local GitHub, and follows it by its log. */
export async function withApp(
  github: LocalGitHub,
  settings: NodeJS.ProcessEnv,
  use: (app: App) => Promise<void>,
): Promise<void> {
  const env: NodeJS.ProcessEnv = {
    ...process.env,
    ...github.env,
    ...settings,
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
  createInterface(child.stdout).on('line', (line) => log.push(JSON.parse(line)));
  async function pause(): Promise<void> {
    await sleep(200);
    if (child.stdout.closed) throw new UserError('`sdkshift serve` stopped early. Its own message is above.');
  }

  try {
    while (!log.some(({ port }) => port)) await pause();
    const origin = `http://127.0.0.1:${log.find(({ port }) => port)?.port}`;
    await use({
      origin,
      async tell(...webhooks) {
        for (const webhook of webhooks) await github.deliver(origin, webhook);
        for (let [calls, busyAt] = [0, Date.now()]; Date.now() - busyAt < QUIET_MS; await pause()) {
          const metrics = await (await fetch(`${origin}/metrics`)).text();
          const isBusy = github.requests.length > calls || !metrics.includes('sdkshift_queue_jobs{state="running"} 0');
          if (isBusy) [calls, busyAt] = [github.requests.length, Date.now()];
        }
      },
      outcomeOf(name) {
        const ends = ['Reconciled', 'Job failed', 'Job dropped'];
        const line = log.findLast(({ repository, msg }) => repository === name && ends.includes(msg));
        if (!line) return { state: 'current', migrations: [] };
        return line.msg === 'Reconciled' ? line : { state: 'failed', detail: line.reason, migrations: [] };
      },
    });
  } finally {
    child.kill();
    await ended;
    forget();
  }
}
