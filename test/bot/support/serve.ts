import { pino } from 'pino';
import { expect, onTestFinished, vi } from 'vitest';
import { memoryQueue } from '../../../src/bot/queue/memory.js';
import { startServer } from '../../../src/bot/server/server.js';
import { connect } from '../../../src/github/access.js';
import { createApp } from '../../../src/github/app.js';
import { readAppCredentials } from '../../../src/github/credentials.js';
import { quickBot } from './world.js';

export const until = (check) => vi.waitFor(check, { timeout: 120_000 });

/** The server in this process. Short delays are left out, and jobs for much later are kept in `later`. */
export async function serve(github, { schedule = '0 0 1 1 *', bot = quickBot() } = {}) {
  const credentials = readAppCredentials(github.env);
  const memory = memoryQueue({ backoffMs: [0] });
  const later = [];
  const add = async (job, options) => {
    if (options?.delayMs > 60_000) later.push({ job, delayMs: options.delayMs });
    else await memory.add(job, { ...options, delayMs: 0 });
  };
  const queue = { ...memory, add };
  const logs = [];
  const server = await startServer({
    ...{ credentials, queue, schedule, bot, baseUrl: github.url, webhookSecret: github.env.WEBHOOK_SECRET },
    ...{ app: createApp(connect(github.env), credentials), host: '127.0.0.1', port: 0 },
    log: pino({}, { write: (line) => logs.push(JSON.parse(line)) }),
  });
  onTestFinished(() => server.stop(0));
  const origin = `http://127.0.0.1:${server.port}`;
  const idle = () => until(async () => expect(await queue.counts()).toEqual({ waiting: 0, running: 0 }));
  async function deliver(...webhooks) {
    const statuses = await Promise.all(webhooks.map((webhook) => github.deliver(origin, webhook)));
    expect(new Set(statuses)).toEqual(new Set([200]));
    await idle();
  }
  return { origin, queue, logs, later, idle, deliver };
}
