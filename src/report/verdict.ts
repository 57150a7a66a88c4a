import {
  type BaseEvidence,
  type CiEvidence,
  type CiJob,
  type Evidence,
  evidenceOf,
  NO_CI,
  openFollowUps,
  type Progress,
  type RowResult,
} from './evidence.js';
import { code, link, withoutMarkers } from './markdown.js';
import { counted, firstFew, shortened } from './plain-text.js';
import type { CheckWording, Report } from './report.js';

export interface Verdict {
  /**
   * `ready`: proven, with nothing open that matters. `review`: nothing is known to be wrong, but something is unproven
   * or waits for a person's word. `needs-work`: must not be merged yet. `blocked`: no file could be changed.
   */
  readonly state: 'ready' | 'review' | 'needs-work' | 'blocked';
  /** Two or three words: "Ready to merge". */
  readonly headline: string;
  /** The reason, as one sentence. It is plain text but for CI jobs and files, which only GitHub shows and are Markdown. */
  readonly summary: string;
}

const JOBS_NAMED = 3;
const JOB_NAME_LENGTH = 80;
const JOB_URL_LENGTH = 400;
const PATH_LENGTH = 150;

export function verdictOf(report: Report, checks: readonly CheckWording[], progress: Progress = {}): Verdict {
  if (report.migrations.some(({ changedFiles }) => changedFiles.length > 0)) {
    return verdictFrom(evidenceOf(report, progress), checks);
  }
  const open = openFollowUps(report, progress).length;
  const summary = open > 0 ? `${counted(open, 'follow-up')} to do by hand.` : 'There is nothing to do.';
  return { state: 'blocked', headline: 'Nothing was changed', summary };
}

/** The verdict on a migration that changed something. Every view of it comes from here. */
export function verdictFrom(
  evidence: Evidence,
  checks: readonly CheckWording[],
  ci: CiEvidence = NO_CI,
  { conflicts = [], unmigrated = [], isUnknown }: BaseEvidence = {},
): Verdict {
  const { open } = evidence;
  const checksThat = (...results: RowResult[]): CheckWording[] =>
    Object.entries(evidence.checks).flatMap(([name, result]) =>
      results.includes(result) ? wordingOf(name, checks) : [],
    );

  const faults = [
    ...clause(open.blocker, `${counted(open.blocker, 'blocker')} to resolve first`),
    ...aboutChecks(checksThat('failed'), 'failed'),
    ...clause(ci.broken.length, `CI passes on the base and fails here, in ${jobNames(ci.broken)}`),
    ...clause(conflicts.length, `it conflicts with its base, in ${fileNames(conflicts)}`),
    ...clause(unmigrated.length, `its base has gained code for the old SDK, in ${fileNames(unmigrated)}`),
  ];
  if (faults.length > 0) return { state: 'needs-work', headline: 'Do not merge yet', summary: sentence(faults) };

  const leftToCi = checksThat('not-run', 'partial', 'not-applicable').filter(
    ({ ciStandsIn }) => ciStandsIn && ci.proofs.length > 0,
  );
  const unproven = (result: RowResult): CheckWording[] =>
    checksThat(result).filter((check) => !leftToCi.includes(check));
  const gaps = [
    ...aboutChecks(unproven('not-run'), 'did not run'),
    ...aboutChecks(unproven('partial'), 'passed only in part'),
  ];
  const proofs = [
    ...aboutChecks(
      checksThat('passed').filter(({ asProof }) => asProof),
      'passed',
    ),
    ...clause(
      leftToCi.length,
      `CI is green in ${jobNames(ci.proofs)}, which stands in for the ${checkNames(leftToCi)}`,
    ),
  ];
  const wanted = checks.flatMap(({ asProof }) => asProof ?? []).join(' nor ');
  const doubts = [
    ...clause(open.security, `${counted(open.security, 'security follow-up')} to look at`),
    ...clause(open.check, `${counted(open.check, 'follow-up')} to check, where behaviour may differ`),
    ...clause(
      ci.uncompared.length,
      `CI fails in ${jobNames(ci.uncompared)}, with no clear result on the base to compare`,
    ),
    ...gaps,
    ...(proofs.length + gaps.length === 0
      ? [`no blocker was found, but neither ${wanted} ran, so run your tests`]
      : []),
  ];
  if (isUnknown && doubts.length === 0) doubts.push('it could not be checked against the latest commit of its base');
  if (doubts.length > 0) return { state: 'review', headline: 'Review before merging', summary: sentence(doubts) };
  return { state: 'ready', headline: 'Ready to merge', summary: sentence(proofs) };
}

/** A row whose check is not in the list goes by its name. */
export function wordingOf(name: string, checks: readonly CheckWording[]): CheckWording {
  return checks.find((check) => check.name === name) ?? { name, heading: name, noun: name };
}

function clause(count: number, text: string): string[] {
  return count > 0 ? [text] : [];
}

function aboutChecks(checks: readonly CheckWording[], predicate: string): string[] {
  return clause(checks.length, `the ${checkNames(checks)} ${predicate}`);
}

function checkNames(checks: readonly CheckWording[]): string {
  const names = checks.map(({ noun }) => noun);
  return `${new Intl.ListFormat('en-GB').format(names)} ${names.length === 1 ? 'check' : 'checks'}`;
}

function fileNames(paths: readonly string[]): string {
  const named = paths.slice(0, JOBS_NAMED).map((path) => code(withoutMarkers(shortened(path, PATH_LENGTH))));
  return named.join(', ') + (paths.length > JOBS_NAMED ? ' and more' : '');
}

function jobNames(jobs: readonly CiJob[]): string {
  return firstFew(jobs.map(jobLink), JOBS_NAMED, ', ', ' and ');
}

function jobLink({ name, url = '' }: CiJob): string {
  const label = code(shortened(name.trim(), JOB_NAME_LENGTH) || 'a job without a name');
  // Printable ASCII alone, so that the address is what it seems.
  const isWebAddress = /^https?:\/\/[!-~]+$/i.test(url) && link('', url).length <= JOB_URL_LENGTH;
  return isWebAddress ? link(label, url) : label;
}

function sentence(clauses: readonly string[]): string {
  const joined = clauses.join('; ');
  return `${joined.charAt(0).toUpperCase()}${joined.slice(1)}.`;
}
