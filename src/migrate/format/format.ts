import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../group-by.js';
import { readJsonOrYaml } from '../../packages/json.js';
import { readPackages } from '../../packages/manifests.js';
import { lockfileNames } from '../../packages/npm/lockfiles.js';
import { isInside, relativeTo, SCRIPT } from '../../packages/paths.js';
import { quoted } from '../../sandbox/shell/shell.js';
import { ownerFinder } from '../../verify/affected-projects.js';
import type { InstalledProject } from '../../verify/check.js';
import type { WorkingCopy } from '../../verify/working-copy/working-copy.js';
import { type Draft, withFiles } from '../draft.js';
import { parses } from '../parses.js';
import type { StepResult } from '../steps.js';
import { treeOf } from '../tree.js';
import { type Formatter, folderFinder, formatters } from './formatters.js';
import { reflowedLineMap } from './reflowed-line-map.js';

const TIMEOUT_MS = 2 * 60_000;

/** One call of a formatter. */
interface Job {
  readonly formatter: Formatter;
  readonly version: string | undefined;
  readonly dir: string;
  readonly paths: readonly string[];
}

/** Runs the project's own formatters on the files that we add, and on those that we changed and they found clean. */
export async function format(project: InstalledProject, start: Draft): Promise<StepResult> {
  const jobs = jobsFor(project, start);
  if (jobs.length === 0) return { draft: start };
  let draft = start;
  const notes = new Set<string>();
  await project.withWorkingCopy('after', async (copy) => {
    for (const job of jobs) {
      const { title } = job.formatter;
      project.onProgress(`Formatting with ${title}`);
      const files = await formatted(copy, job, draft);
      if (!files) notes.add(`The repository's ${title} failed in the scratch copy, so run it on the changed files.`);
      else if (files.size > 0) notes.add(`Changed files were formatted with the repository's own ${title}.`);
      draft = withFiles(draft, files ?? new Map(), { lineMap: reflowedLineMap });
      for (const { path, after } of draft.changes.values()) if (copy.read(path) !== after) copy.write(path, after);
    }
  });
  return { draft, notes: [...notes] };
}

function jobsFor({ project }: InstalledProject, { tree, changes }: Draft): Job[] {
  const ownerOf = ownerFinder(tree);
  const own = [...changes.keys()].filter(
    (path) =>
      project.members.includes(ownerOf(path) ?? project.dir) &&
      isInside(path, project.dir) &&
      !lockfileNames.includes(posix.basename(path)) &&
      !tree.locked(path),
  );
  const members = readPackages(tree, 'npm').filter(({ dir }) => project.members.includes(dir));
  return formatters.flatMap((formatter) => {
    const dependency = members
      .flatMap(({ dependencies }) => dependencies)
      .find(({ name }) => name === formatter.package);
    if (!dependency) return [];
    const folderOf = folderFinder(tree, formatter, project.dir);
    const placed = own.flatMap((path) => {
      const dir = formatter.files.test(path) ? folderOf(path) : undefined;
      return dir === undefined ? [] : { dir, path };
    });
    return groupBy(placed, ({ dir }) => dir).map((group) => ({
      formatter,
      version: dependency.version,
      dir: group[0].dir,
      paths: group.map(({ path }) => path),
    }));
  });
}

/** The new texts, or undefined when the formatter failed. */
async function formatted(copy: WorkingCopy, job: Job, draft: Draft): Promise<Map<string, string> | undefined> {
  const ours = new Map(job.paths.map((path) => [path, draft.tree.read(path) ?? '']));
  const files = await rewrites(copy, job, ours);
  if (!files) return undefined;

  // A file was clean if the formatter leaves its old text alone. It is the same formatter on both sides, so the old
  // side need not be installed.
  const old = new Map(
    [...files.keys()].flatMap((path): [string, string][] => {
      const text = draft.original.read(path);
      return text === undefined ? [] : [[path, text]];
    }),
  );
  const unclean = await rewrites(copy, job, old);
  if (!unclean) return undefined;
  const kept = [...files].filter(([path]) => !unclean.has(path));
  return kept.every(([path, text]) => isSameKind(path, ours.get(path) ?? '', text)) ? new Map(kept) : undefined;
}

/** Puts the texts in the copy, and returns those that the formatter changes. No other path is read. */
async function rewrites(
  copy: WorkingCopy,
  { formatter, version, dir }: Job,
  texts: ReadonlyMap<string, string>,
): Promise<Map<string, string> | undefined> {
  const changed = new Map<string, string>();
  if (texts.size === 0) return changed;
  for (const [path, text] of texts) copy.write(path, text);
  const paths = [...texts.keys()].map((path) => quoted(`./${relativeTo(dir, path)}`)).join(' ');
  // One that the machine happens to have is not at the repository's version.
  const isTheirs = `case $(command -v ${formatter.program}) in */node_modules/.bin/*) ;; *) exit 127 ;; esac`;
  const { ok } = await copy.run(`${isTheirs}\n${formatter.commandLine(paths, version)}`, {
    dir,
    timeoutMs: TIMEOUT_MS,
  });
  if (!ok) return undefined;
  for (const [path, text] of texts) {
    const result = copy.read(path);
    if (result === undefined) return undefined;
    if (result !== text) changed.set(path, result);
  }
  return changed;
}

/** A script must still parse. Data must say the same, since package managers go on to read it. */
function isSameKind(path: string, given: string, result: string): boolean {
  if (result.trim() === '' || result.length > 10 * given.length + 1000) return false;
  if (SCRIPT.test(path)) return parses(path, result);
  const dataOf = (text: string): unknown => readJsonOrYaml(treeOf(new Map([[path, text]])), path);
  return path.endsWith('.md') || isDeepStrictEqual(dataOf(given), dataOf(result));
}
