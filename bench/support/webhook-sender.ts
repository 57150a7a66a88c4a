// Delivers one webhook again and again until told to stop, then reports how long each answer took.
// A process of its own: the local GitHub blocks its event loop on git, which would count as our latency.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { deliver } from '../../test/github/webhooks.js';

const { origin, webhook, secret } = JSON.parse(process.argv[2] ?? '');
let stopped = false;
void once(process, 'message').then(() => {
  stopped = true;
});

const latencies: number[] = [];
while (!stopped) {
  const sent = performance.now();
  const status = await deliver(origin, webhook, secret);
  if (status !== 200) throw new Error(`A webhook was answered with ${status}.`);
  latencies.push(performance.now() - sent);
  await sleep(20);
}
process.send?.(latencies, () => process.disconnect());
