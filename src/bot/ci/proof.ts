import type { Ecosystem } from '../../../transforms/kit/migration.js';
import type { JobRun } from '../../github/ci.js';
import { distinct, isDecided, jobKey } from './jobs.js';

const anyOf = (words: string): RegExp => new RegExp(` (?:${words.split(' ').join('|')}) `);

const TESTS = anyOf('(?:unit)?tests? testing specs? unit e2e integration jest vitest mocha phpunit pest');
const BUILD = anyOf('builds?');
/** A whole pipeline under one name. */
const PIPELINE = anyOf('ci node nodejs php buildkite jenkins travis');
const STYLE = anyOf('\\w*lint\\w* format\\w* prettier biome style types? typecheck tsc phpstan psalm');
/** These say that a job is about something else, whatever other words it has. */
const CHORES = anyOf(
  'cla dco label\\w* title semantic changelog changesets? stale triage assign\\w* licen[cs]es? docs? documentation ' +
    'storybook website pages deploy\\w* preview release publish docker image vercel netlify codeql snyk security audit ' +
    'codecov coveralls sonar\\w* report results? setup cache matrix changes skip\\w* ' +
    'python py pytest go golang rust cargo java ruby dotnet terraform helm',
);
const OTHER_ECOSYSTEM: Record<Ecosystem, RegExp> = {
  npm: anyOf('php phpunit pest composer'),
  composer: anyOf('node nodejs npm js javascript typescript jest vitest mocha frontend assets'),
};

/**
 * The green jobs that show the code to work, or none where they are not enough. GitHub tells only what a job is called,
 * so a name that says nothing proves nothing.
 */
export function provingJobs(jobs: readonly JobRun[], ecosystem: Ecosystem): JobRun[] {
  const gates = jobs.filter((job) => isGate(wordsOf(job), ecosystem));
  // Of a job that was started twice, one run is often cancelled for the other.
  const hasResult = (job: JobRun): boolean => gates.some((other) => jobKey(other) === jobKey(job) && isDecided(other));
  if (gates.some((job) => job.result === 'unfinished' && !hasResult(job))) return [];

  const relevant = gates.filter((job) => runsCode(wordsOf(job)));
  // Tests that are red on the base too are not our fault, but could hide one.
  if (relevant.some(({ result }) => result === 'red')) return [];
  const green = relevant.filter(({ result }) => result === 'green');
  // Where tests have jobs of their own, a build does not run them.
  const isTest = (job: JobRun): boolean => TESTS.test(wordsOf(job));
  return distinct(relevant.some(isTest) ? green.filter(isTest) : green);
}

function isGate(words: string, ecosystem: Ecosystem): boolean {
  if (CHORES.test(words) || OTHER_ECOSYSTEM[ecosystem].test(words)) return false;
  return runsCode(words) || STYLE.test(words);
}

function runsCode(words: string): boolean {
  return TESTS.test(words) || BUILD.test(words) || (PIPELINE.test(words) && !STYLE.test(words));
}

/** In lower case, with a space on both sides of each. What comes before a job's own name says nothing of it. */
function wordsOf({ name }: JobRun): string {
  const own = name.replace(/^continuous-integration\/|^ci\/[\w-]+: |^ci \/ /i, '');
  return ` ${own
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, ' ')} `;
}
