import { groupBy } from '../group-by.js';
import { counted, indented } from '../report/plain-text.js';
import type { FollowUp, VersionChange } from '../report/report.js';
import type { Analysis } from './analyse.js';
import type { Visit } from './run.js';
import { saveRest, textOnDisk } from './unfinished.js';

const EXAMPLES = 3;

export function followUpLine({ line, severity, rule, message }: FollowUp): string {
  return `line ${line}: ${severity} ${rule}: ${message}`;
}

/** What is known before any file is written. It is said then, so that no crash can swallow it. */
export function openingLines({ root, changes, dependencies, notes }: Analysis): string[] {
  return [
    `Project: ${root}`,
    ...(changes.length === 0 ? ['The migration changes no file here.'] : []),
    ...indented(
      'The edited code is written for these dependencies. Until they are changed it is wrong, even where it compiles:',
      dependencies.map(dependencyLine),
    ),
    ...indented(
      'The edited code needs these new files, which jscodeshift cannot create:',
      changes.filter(({ before }) => before === undefined).map(({ path }) => path),
    ),
    ...notes,
  ];
}

/** What is known only when jscodeshift has handed over its last file. */
export function closingLines(analysis: Analysis, visits: readonly Visit[]): string[] {
  const { id, root, dry, changes, dependencies, followUps } = analysis;
  const visited = new Set(visits.map(({ path }) => path));
  const rest = changes.filter(({ path, after }) => (dry ? !visited.has(path) : textOnDisk(root, path) !== after));
  const manifests = new Set(dependencies.map(({ manifest }) => manifest));
  const missed = rest.filter(({ path, before }) => before !== undefined && !manifests.has(path));
  const command = dry ? undefined : saveRest(analysis, rest);
  const unvisited = followUps.flatMap((each) => (visited.has(each.file) ? [] : `${each.file} ${followUpLine(each)}`));
  const skips = visits.filter(({ skipped }) => skipped);
  return [
    ...groupBy(skips, ({ skipped = '' }) => skipped).map(skippedLine),
    ...indented(
      'These files must change too, and are outside the given paths or extensions or were not written:',
      missed.map(({ path }) => path),
    ),
    ...indented('Follow-ups in files that jscodeshift did not visit:', unvisited),
    ...indented(
      `Not finished: ${counted(rest.length, 'file')} left. Do not run the transform again. Apply this patch, then install:`,
      command ? [command] : [],
    ),
    ...indented(
      `${counted(rest.length, 'file')} would be left, in a patch for you to apply. To see every change, run in ${root}:`,
      dry && rest.length > 0 ? [`sdkshift migrate --only ${id} --dry-run --no-lockfile --no-verify`] : [],
    ),
  ];
}

function dependencyLine({ manifest, name, from, to }: VersionChange): string {
  if (to === undefined) return `${manifest}: remove ${name}`;
  return from === undefined ? `${manifest}: add ${name} ${to}` : `${manifest}: change ${name} from ${from} to ${to}`;
}

function skippedLine(same: readonly [Visit, ...Visit[]]): string {
  const paths = same.map(({ path }) => path).sort();
  const examples = [...paths.slice(0, EXAMPLES), ...(paths.length > EXAMPLES ? ['…'] : [])];
  return `Skipped ${counted(paths.length, 'file')} (${same[0].skipped}): ${examples.join(', ')}`;
}
