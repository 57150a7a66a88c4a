// `serve` against the local GitHub: what a sweep costs at two sizes, and how fast webhooks are answered meanwhile.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { columns } from '../src/report/plain-text.js';
import { sdkshift, v1Server } from '../test/bot/support/binary.js';
import { type LocalGitHub, startLocalGitHub } from '../test/github/index.js';

const sizes = [100, 1000];
const outdatedEvery = 20;
const busyEvery = 10;
const maxCalls = 5;
/** Longer than any delay between one job and the next that it asks for. */
const quietMs = 6000;
const patienceMs = 20 * 60_000;

const lockedPackages = Array.from({ length: 500 }, (_, index) => [
  `node_modules/package-${index}`,
  { version: '1.0.0', integrity: `sha512-${'A'.repeat(88)}`, dependencies: { [`package-${index + 1}`]: '^1.0.0' } },
]);
const plain = {
  'package.json': '{ "dependencies": { "package-0": "^1.0.0" } }\n',
  'package-lock.json': JSON.stringify({ packages: Object.fromEntries([['', {}], ...lockedPackages]) }, null, 2),
};
/** A dashboard, and a library with a user that waits for it. */
const campaign = {
  'acme/.github': { files: { '.github/sdkshift.yml': 'dashboard: .github\n' } },
  'acme/kit': {
    files: { ...v1Server(), 'package.json': v1Server()['package.json'].replace('{', '{ "name": "@acme/kit",') },
  },
  'acme/user': { files: { 'package.json': '{ "dependencies": { "@acme/kit": "^1.0.0" } }\n' } },
};

interface Measured {
  readonly figures: Record<string, string | number>;
  readonly seconds: number;
  readonly misses: string[];
}

async function measure(size: number): Promise<Measured> {
  const names = Array.from({ length: size }, (_, index) => `acme/${index % outdatedEvery ? 'plain' : 'mcp'}-${index}`);
  const repos = Object.fromEntries(names.map((name) => [name, { files: name.includes('/mcp-') ? v1Server() : plain }]));
  const github = await startLocalGitHub({ repos: { ...repos, ...campaign } });
  // An open pull request costs one more call, to see whether it is ours.
  for (const name of names.filter((_, index) => index % busyEvery === 1)) {
    github.repo(name).push({ branch: 'work', files: { 'news.txt': 'News\n' } });
    github.repo(name).openPull({ head: 'work' });
  }
  for (const repo of github.state.repos) repo.pushedAt = '2020-01-01T00:00:00Z';
  const pulls = (): number =>
    github.state.repos.flatMap(({ issues }) => issues).filter(({ pull, user }) => pull && user.type === 'Bot').length;
  const outdated = size / outdatedEvery + 1;

  const started = performance.now();
  const { child, ended, port } = sdkshift(['serve'], { ...github.env, PORT: '0' });
  try {
    while (!port() && child.exitCode === null) await sleep(20);
    const origin = `http://127.0.0.1:${port()}`;
    const webhook = github.webhooks.push('acme/mcp-0');
    const order = JSON.stringify({ origin, webhook, secret: github.env.WEBHOOK_SECRET });
    const sender = fork(new URL('./support/webhook-sender.ts', import.meta.url), [order]);
    const deadline = performance.now() + patienceMs;
    while (github.writes().filter(({ path }) => path.endsWith('/pulls')).length < outdated) {
      if (sender.exitCode !== null || performance.now() > deadline) throw new Error('The sweep has stalled.');
      await sleep(100);
    }
    sender.send('stop');
    const [latencies = []]: number[][] = await once(sender, 'message');
    const seconds = ((await untilQuiet(github)) - started) / 1000;

    const calls = new Map<string, number>();
    for (const { path } of github.requests) {
      const name = /^\/repos\/acme\/(plain-\d+)/.exec(path)?.[1];
      if (name) calls.set(name, (calls.get(name) ?? 0) + 1);
    }
    const [requests, writes, clones] = [github.requests.length, github.writes().length, github.clones.length];
    // Sweeps are a day apart, and ETags die with their token.
    github.expireTokens();
    await github.deliver(origin, github.webhooks.installation('acme', 'new_permissions_accepted'));
    await untilQuiet(github);
    const second = github.requests.slice(requests).filter(({ path }) => /^\/repos\/acme\/(plain|mcp)-/.test(path));

    const mostCalls = Math.max(...calls.values());
    const needlessClones = github.clones.filter((clone) => clone.includes('plain-')).length;
    const counted = second.filter(({ path }) => path.includes('/plain-')).length;
    const secondWork = github.writes().length - writes + github.clones.length - clones;
    const megabytes = Math.round(
      Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]) / 1024,
    );
    const percentile = (share: number): number =>
      Math.round(latencies.toSorted((a, b) => a - b)[Math.ceil(latencies.length * share) - 1] ?? Number.NaN);
    const waiting = Number(/Waiting for a package \((\d+)/.exec(github.repo('acme/.github').issue(1).body ?? '')?.[1]);
    const rows: [string, number, boolean][] = [
      ['Pull requests', pulls(), pulls() === outdated],
      [`Most calls for a repository with no SDK (at most ${maxCalls})`, mostCalls, mostCalls <= maxCalls],
      ['Repositories that the dashboard shows as waiting for the library', waiting, waiting === 1],
      ['Clones of such repositories', needlessClones, needlessClones === 0],
      ['First sweep, s', Math.round(seconds), true],
      ['Peak memory of the main process, MB (under 512)', megabytes, megabytes < 512],
      ['Second sweep: writes and clones', secondWork, secondWork === 0],
      ['Second sweep: calls for each open pull request', Math.round(second.length / outdated), true],
      ['Second sweep: calls for repositories with no SDK', counted, counted === 0],
      ['Webhooks sent during the first sweep', latencies.length, true],
      ['Webhook answer, median ms', percentile(0.5), true],
      ['Webhook answer, p99 ms (within 100)', percentile(0.99), percentile(0.99) <= 100],
    ];
    return {
      figures: Object.fromEntries(rows),
      seconds,
      misses: rows.filter(([, , met]) => !met).map(([name]) => name),
    };
  } finally {
    child.kill('SIGTERM');
    await ended;
    await github.stop();
  }
}

/** Resolves to the time of the last request. */
async function untilQuiet({ requests }: LocalGitHub): Promise<number> {
  let [seen, at] = [requests.length, performance.now()];
  while (performance.now() - at < quietMs) {
    await sleep(100);
    if (requests.length > seen) [seen, at] = [requests.length, performance.now()];
  }
  return at;
}

const results: Measured[] = [];
for (const size of sizes) results.push(await measure(size));
const [small, large] = results as [Measured, Measured];
const table = Object.keys(small.figures).map((name) => [name, ...results.map(({ figures }) => String(figures[name]))]);
console.log(columns([['Repositories, one in 20 outdated', ...sizes.map(String)], ...table]).join('\n'));
console.log(`Ten times the repositories take ${(large.seconds / small.seconds).toFixed(1)} times as long.`);
for (const miss of new Set(results.flatMap(({ misses }) => misses))) {
  console.log(`Missed: ${miss}`);
  process.exitCode = 1;
}
