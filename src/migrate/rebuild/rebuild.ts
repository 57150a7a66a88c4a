import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding, Migration, Tree } from '../../../transforms/kit/migration.js';
import { CannotInstall } from '../../packages/npm/install/cannot-install.js';
import { managerOfProject } from '../../packages/npm/install/managers.js';
import { isInside, relativeTo } from '../../packages/paths.js';
import { counted } from '../../report/plain-text.js';
import { quoted } from '../../sandbox/shell/shell.js';
import type { Member } from '../../verify/affected-projects.js';
import type { InstalledProject, Side } from '../../verify/check.js';
import { stepsOf } from '../../verify/checks/scripts/find/steps.js';
import { workspaceOf } from '../../verify/checks/scripts/find/workspace.js';
import { sourceFinder } from '../../verify/source-finder.js';
import type { WorkingCopy } from '../../verify/working-copy/working-copy.js';
import { type Draft, withFiles } from '../draft.js';
import { parses } from '../parses.js';
import { STALE_BUILD_RULE } from '../rules.js';
import type { StepResult } from '../steps.js';
import { asksForBuild, COMPILED, importedFiles, importsPackage, isOutput } from './old-output.js';

const BUILD_MS = 5 * 60_000;

/** One package's committed output. */
interface Output {
  readonly member: Member;
  readonly migration: Migration;
  /** The files that hold the old SDK. */
  readonly old: readonly string[];
  /** All compiled files and source maps in their folders. They import each other, so they are replaced together. */
  readonly paths: readonly string[];
}

/** Builds again the committed output that holds the old SDK. What cannot be built keeps its follow-up. */
export async function rebuild(project: InstalledProject, start: Draft): Promise<StepResult> {
  if (project.options.verify && project.options.verify.scripts === false) return { draft: start };
  let draft = start;
  const rebuilt: { output: Output; files: Map<string, string> }[] = [];
  for (const output of project.members.flatMap((member) => outputOf(member, project, start))) {
    project.onProgress('Building the committed output');
    const files = await withBuild(project, 'after', output, (copy) => takeOutput(copy, output, project));
    if (!files) continue;
    const { migration } = output;
    const isAnswered = (finding: Finding): boolean =>
      asksForBuild(finding, migration, start.tree) &&
      files.has(finding.file) &&
      !(migration.replacedBy && importsPackage(files.get(finding.file), migration.detects.name));
    const findings = draft.findings.filter((finding) => !isAnswered(finding));
    if (findings.length === draft.findings.length) continue;
    draft = withFiles({ ...draft, findings }, files, { built: true });
    rebuilt.push({ output, files });
  }
  if (rebuilt.length === 0) return { draft };

  return {
    draft,
    notes: ["Committed build output was made again with the repository's own `build` script."],
    async afterChecks() {
      const findings: Finding[] = [];
      for (const { output, files } of rebuilt) findings.push(...(await staleBefore(project, output, files)));
      return findings;
    },
  };
}

function outputOf(member: Member, { migrations }: InstalledProject, { tree, findings }: Draft): Output[] {
  const own = findings.filter(({ file }) => member.files.includes(file));
  const migration = migrations.find((each) =>
    own.some((finding) => asksForBuild(finding, each.migration, tree)),
  )?.migration;
  if (!migration) return [];
  const old = [...new Set(own.filter((finding) => asksForBuild(finding, migration, tree)).map(({ file }) => file))];
  const topFolder = (path: string): string => /^[^/]+\//.exec(relativeTo(member.dir, path))?.[0] ?? '';
  const folders = new Set(old.map(topFolder));
  const isBuilt = (path: string): boolean =>
    path.endsWith('.map') ? !tree.locked(path) && isOutput(tree, path.slice(0, -'.map'.length)) : isOutput(tree, path);
  return [
    { member, migration, old, paths: member.files.filter((path) => folders.has(topFolder(path)) && isBuilt(path)) },
  ];
}

/** Calls `use` after the package's `build` script has passed, or else the workspace's. */
async function withBuild<T>(
  project: InstalledProject,
  side: Side,
  { member, old }: Output,
  use: (copy: WorkingCopy) => T,
): Promise<T | undefined> {
  const tree = project[side];
  const workspace = workspaceOf(tree, project.project);
  // A `build` that watches never ends, and one that deploys is not ours to run.
  const onlyBuilds = (dir: string): boolean =>
    workspace.scriptsOf(dir).has('build') &&
    stepsOf('npm run build', { dir, variables: [], callers: [] }, workspace).every(
      ({ hazards }) => hazards.length === 0,
    );
  const dirs = [...new Set([member.dir, project.project.dir])].filter(onlyBuilds);
  if (dirs.length === 0) return undefined;
  const [manager] = managerOfProject(tree, project.project).command.split(' ');

  return project.withWorkingCopy(side, async (copy) => {
    // What is there afterwards was then written by this build, and not skipped as up to date.
    const clean = `rm -f -- ${old.map(quoted).join(' ')}; find . -name '*.tsbuildinfo' -exec rm -f {} +`;
    await copy.run(clean, { dir: '', timeoutMs: BUILD_MS });
    try {
      for (const dir of dirs)
        if ((await copy.run(`${manager} run build`, { dir, timeoutMs: BUILD_MS })).ok) return use(copy);
      return undefined;
    } finally {
      for (const path of old) if (copy.read(path) === undefined) copy.write(path, tree.read(path) ?? '');
    }
  });
}

/**
 * The output as built, at the committed paths and at those of new modules that it imports. Undefined when it needs a
 * file that is named after no source, such as a chunk with a hash, or is not fit to commit.
 */
function takeOutput(
  copy: WorkingCopy,
  { member, paths }: Output,
  project: InstalledProject,
): Map<string, string> | undefined {
  const { after: tree, dir } = project;
  const files = new Map<string, string>();
  const take = (path: string): void => {
    const text = copy.read(path);
    if (text !== undefined) files.set(path, text);
  };
  for (const path of paths) take(path);

  const findSource = sourceFinder(tree, member.dir);
  const isNew = (path: string): boolean => !files.has(path) && tree.read(path) === undefined;
  // The map grows as new modules are found.
  for (const [path, text] of files) {
    if (!isFit(path, text, tree, copy.root)) return undefined;
    const imported = COMPILED.test(path) ? importedFiles(path, text, (file) => copy.read(file) !== undefined) : [];
    for (const added of imported.filter((file) => isNew(file) && !file.includes('node_modules/'))) {
      const isExpected =
        COMPILED.test(added) && isInside(added, member.dir) && findSource(relativeTo(member.dir, added));
      if (!isExpected) return undefined;
      for (const file of withCompanions(added, paths).filter(isNew)) take(file);
    }
  }
  // A file that git ignores may be in the way.
  const isTaken = (path: string): boolean =>
    tree.read(path) === undefined && lstatSync(join(dir, path), { throwIfNoEntry: false }) !== undefined;
  return [...files.keys()].some(isTaken) ? undefined : files;
}

/** A module, with its declarations and maps where the repository commits such files. */
function withCompanions(path: string, committed: readonly string[]): string[] {
  const declarations = path.replace(/\.([cm]?)js$/, '.d.$1ts');
  const kindOf = (file: string): string | undefined => /(?:\.d)?\.[cm]?[jt]s(?:\.map)?$/.exec(file)?.[0];
  const kinds = new Set(committed.map(kindOf));
  return [path, ...[`${path}.map`, declarations, `${declarations}.map`].filter((file) => kinds.has(kindOf(file)))];
}

/** Output that holds the scratch copy's path would only work there. */
function isFit(path: string, text: string, tree: Tree, root: string): boolean {
  const holdsRoot = (content = ''): boolean => content.includes(`${root}/`);
  return (path.endsWith('.map') || parses(path, text)) && (!holdsRoot(text) || holdsRoot(tree.read(path)));
}

/** Output that was behind its sources now also brings changes that are not the migration's. */
async function staleBefore(
  project: InstalledProject,
  output: Output,
  files: ReadonlyMap<string, string>,
): Promise<Finding[]> {
  const { before } = project;
  const isSame = (a?: string, b?: string): boolean => a?.replaceAll('\r\n', '\n') === b?.replaceAll('\r\n', '\n');
  const code = [...files.keys()].filter((path) => /\.[cm]?js$/.test(path) && files.get(path) !== before.read(path));
  const stale = await withBuild(project, 'before', output, (copy) =>
    code.filter((path) => !isSame(copy.read(path), before.read(path))),
  ).catch((error: unknown) => {
    if (error instanceof CannotInstall) return undefined;
    throw error;
  });
  const [file] = stale ?? code;
  if (file === undefined) return [];
  const message = stale
    ? `The committed build differed from its sources before the migration, in ${counted(stale.length, 'file')}. Building it again also brings in those changes: check that they are ready to ship.`
    : 'The code as it was does not build, so the committed build may have been behind its sources. Check that what it gains is ready to ship.';
  return [{ rule: `${output.migration.id}/${STALE_BUILD_RULE.id}`, severity: 'check', file, line: 1, message }];
}
