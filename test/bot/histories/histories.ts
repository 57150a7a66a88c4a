import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { ownText } from '../../../src/bot/body/split.js';
import { reconcileAll } from '../../../src/bot/organisation/reconcile-all.js';
import { connect, tokenAccess } from '../../../src/github/access.js';
import { getRepository } from '../../../src/github/repositories.js';
import { mergeBase } from '../../github/git/history.js';
import { isWrite, type LocalGitHub, startLocalGitHub } from '../../github/index.js';
import { branch, markerOf, migrated, outdated } from '../support/world.js';
import { host } from './clone.js';
import { type Pick, personAt } from './person.js';
import { migrate, stubBot } from './rules.js';

const quiet = () => {};
const log = { debug: quiet, info: quiet, warn: quiet, error: quiet };
const files = { ...outdated, '.github/sdkshift.yml': 'reviewComments: false\ncommitStyle: plain\n' };
const happenings = [...Array(12).fill(''), ...Array(6).fill('person'), '502', 'kill'];

function picker(seed: number): Pick {
  let state = Math.imul(seed, 0x9e3779b1);
  return (options) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return options[Math.floor((state / 2 ** 32) * options.length)];
  };
}

/** Runs in which, just before and just after every write of ours, a person may act, the call may fail or we may die. */
async function play(github: LocalGitHub, seed: number): Promise<void> {
  const pick = picker(seed);
  const name = `history-${seed}`;
  const repo = github.addRepo(`acme/${name}`, { files });
  const person = personAt(repo, pick);
  const story: string[] = [];
  let phase: 'calm' | 'eventful' | 'dead' | 'over' = 'calm';

  for (const when of ['before', 'after'] as const) {
    const watch = () =>
      github[when](
        (request) => phase === 'over' || phase === 'dead' || (phase === 'eventful' && isWrite(request)),
        (request) => {
          if (phase === 'over') return undefined;
          watch();
          const what = phase === 'dead' ? '' : pick(happenings);
          if (what)
            story.push(
              `${when} ${request.mutation ?? `${request.method} ${request.path}`}: ${what === 'person' ? person.act() : what}`,
            );
          if (what === 'kill') phase = 'dead';
          // Nothing of a dead process reaches GitHub, and a refused token ends a run with no retry.
          if (phase === 'dead') return { status: 401 };
          return what === '502' ? { status: 502 } : undefined;
        },
      );
    watch();
  }

  const token = github.botToken(`acme/${name}`);
  const access = tokenAccess({ ...connect(github.env), fetch: github.fetch }, token);
  const repository = await getRepository({ ...access, login: async () => 'sdkshift[bot]' }, 'acme', name);
  async function run(as: typeof phase) {
    phase = as;
    story.push(`${as} run`);
    const bot = stubBot();
    bot.missingConfigs.set('acme', true);
    const visited = reconcileAll([{ ...repository, openCount: 1 }], { bot, log, mode: 'write' });
    const outcomes = await visited.catch((error) => (phase === 'dead' ? [] : Promise.reject(error)));
    phase = 'calm';
    const { state, detail, migrations = [] } = outcomes[0] ?? {};
    if (state === 'failed') story.push(`failed: ${detail ?? migrations[0].detail}`);
    return outcomes[0];
  }

  try {
    for (let round = 0; round < 3; round++) {
      for (let acts = round === 0 ? 0 : pick([1, 2, 3]); acts > 0; acts--) story.push(person.act());
      await run(round === 0 ? pick(['calm', 'eventful']) : 'eventful');
    }
    const outcome = await run('calm');
    expect(person.lost()).toEqual([]);
    expectOneTruePull(repo, outcome);
    const writes = github.writes().length;
    await run('calm');
    expect(github.writes().slice(writes)).toEqual([]);
  } catch (error) {
    throw new Error(`${error.message}\nHistory ${seed}:\n${story.join('\n')}`, { cause: error });
  } finally {
    phase = 'over';
    repo.remove();
    github.requests.length = 0;
  }
}

function expectOneTruePull(repo, { state, migrations }): void {
  const [pull, ...others] = repo.pulls().filter((each) => each.state === 'open');
  expect(others).toEqual([]);
  expect(state).not.toBe('failed');
  const isNeeded = repo.files()['package.json'] !== migrated['package.json'];
  const onBranch = repo.head(branch) ? repo.files(branch) : {};
  const isTheirs = Object.keys(onBranch).some((path) => path.startsWith('mine'));
  if (!pull) {
    const last = repo.pulls().at(-1);
    const wasDeclined = last !== undefined && markerOf(last).closed !== 'obsolete';
    expect(!isNeeded || wasDeclined || isTheirs, `no pull request, and the state is ${state}`).toBe(true);
    return;
  }

  const marker = markerOf(pull);
  expect(Boolean(marker.frozen)).toBe(isTheirs);
  if (!isTheirs) expect([isNeeded, onBranch['app.js']]).toEqual([true, migrate(repo.files()['app.js'])]);
  expect(marker.rechecked ?? marker.head).toBe(repo.head(branch));
  // Only what the base has done to the two files since the branch last took it in can make their branch wrong.
  const forkPoint = repo.files(mergeBase(repo.data.dir, repo.head(), repo.head(branch)));
  const clashes = (path) => ![forkPoint[path], onBranch[path]].includes(repo.files()[path]);
  const isOutdated = isTheirs && ['app.js', 'package.json'].some(clashes);
  if (isTheirs) expect(onBranch['app.js']).toBe(migrate(forkPoint['app.js']));
  const verdict = isOutdated || onBranch['app.js'].includes('BLOCKER') ? 'needs-work' : 'review';
  expect([marker.verdict, migrations[0].state]).toEqual([verdict, verdict]);
  expect(ownText(pull.body)).toMatch(verdict === 'review' ? /^🟡/ : /^⛔/);
}

/** Declares the tests for the seeds from `first` to `last`. `HISTORY=n` plays that one alone. */
export function testHistories(first: number, last: number): void {
  beforeAll(async () => {
    host.github = await startLocalGitHub({ repos: {} });
    // Each clone lists the temporary folder, which on a busy machine takes longer than a history.
    vi.stubEnv('TMPDIR', mkdtempSync(join(host.github.state.root, 'tmp-')));
  });
  afterAll(() => host.github.stop());

  const batch = 25;
  const starts = Array.from({ length: (last - first + 1) / batch }, (_, index) => first + index * batch);
  it.each(starts)(`loses no commit and no word, and ends true, in ${batch} histories from %i`, async (start) => {
    for (let seed = start; seed < start + batch; seed++) {
      if (Number(process.env.HISTORY ?? seed) === seed) await play(host.github, seed);
    }
  });
}
