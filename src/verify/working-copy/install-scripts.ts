import type { Tree } from '../../../transforms/kit/migration.js';
import { type JsonObject, objectAt, readJsonOrYaml, stringsAt } from '../../packages/json.js';
import type { Manager } from '../../packages/npm/install/managers.js';
import { readNpmrc } from '../../packages/npm/install/operator-settings.js';
import type { Project } from '../../packages/npm/projects.js';
import { fileIn } from '../../packages/paths.js';
import type { Shell, ShellResult } from '../../sandbox/shell/shell.js';
import type { InstalledPackage } from './modules.js';

const OF_A_DEPENDENCY = ['preinstall', 'install', 'postinstall'];
const OF_A_MEMBER = [...OF_A_DEPENDENCY, 'prepare'];
/** One that is still going by then is most likely retrying a download. */
const DEPENDENCY_MS = 20_000;
const ALL_DEPENDENCIES_MS = 60_000;
const ALL_MEMBERS_MS = 3 * 60_000;

/** An install script of the project's own that did not pass. */
export interface FailedScript {
  readonly dir: string;
  readonly name: string;
  readonly output: string;
  runAgain(): Promise<ShellResult>;
}

export function hasInstallScripts(tree: Tree, { members }: Project): boolean {
  return members.some((dir) => {
    const scripts = stringsAt(readJsonOrYaml(tree, fileIn(dir, 'package.json')), 'scripts');
    return OF_A_MEMBER.some((name) => name in scripts);
  });
}

interface Install {
  readonly tree: Tree;
  readonly project: Project;
  readonly manager: Manager;
  readonly packages: readonly InstalledPackage[];
}

/**
 * Runs the scripts that the owner's install would: those of dependencies, then the members', then the root's. One that
 * fails stops nothing: it mostly wants a network, and what is then missing is missing on both sides.
 */
export async function runInstallScripts(shell: Shell, install: Install): Promise<FailedScript[]> {
  const { tree, project } = install;
  if (ignoresScripts(install)) return [];
  const runAll = async (
    subjects: readonly Pick<InstalledPackage, 'dir' | 'manifest'>[],
    events: readonly string[],
    totalMs: number,
    eachMs = totalMs,
  ): Promise<FailedScript[]> => {
    const failed: FailedScript[] = [];
    const deadline = performance.now() + totalMs;
    for (const { dir, manifest } of subjects) {
      for (const event of events) {
        const script = stringsAt(manifest, 'scripts')[event];
        const timeoutMs = Math.min(eachMs, deadline - performance.now());
        if (!script || timeoutMs <= 0) continue;
        const env = {
          INIT_CWD: fileIn(shell.root, project.dir),
          npm_lifecycle_event: event,
          npm_package_name: String(manifest.name ?? ''),
          npm_package_version: String(manifest.version ?? ''),
        };
        const runIt = (): Promise<ShellResult> => shell.run(script, { dir, timeoutMs, env });
        const { ok, output } = await runIt();
        if (!ok) failed.push({ dir, name: event, output, runAgain: runIt });
      }
    }
    return failed;
  };

  await runAll(buildable(install), OF_A_DEPENDENCY, ALL_DEPENDENCIES_MS, DEPENDENCY_MS);
  const members = [...project.members.slice(1), project.dir].map((dir) => ({
    dir,
    manifest: readJsonOrYaml(tree, fileIn(dir, 'package.json')),
  }));
  return runAll(members, OF_A_MEMBER, ALL_MEMBERS_MS);
}

function ignoresScripts({ tree, project }: Install): boolean {
  return String(readNpmrc(tree.read(fileIn(project.dir, '.npmrc')) ?? '')['ignore-scripts']) === 'true';
}

/** The dependencies whose install scripts the owner's install would run. */
export function buildable(install: Install): InstalledPackage[] {
  if (ignoresScripts(install)) return [];
  const isAllowed = allowedToBuild(install);
  return install.packages.filter(({ path, dir, manifest }) => path === dir && isAllowed(String(manifest.name)));
}

/** With `--no-sandbox`, a script that the owner has not allowed would run on their own machine. */
function allowedToBuild({ tree, project, manager }: Install): (name: string) => boolean {
  const read = (name: string): JsonObject => readJsonOrYaml(tree, fileIn(project.dir, name));
  const isIn = (list: unknown, name: string): boolean => Array.isArray(list) && list.includes(name);
  const manifest = read('package.json');
  if (manager.family === 'bun') return (name) => isIn(manifest.trustedDependencies, name);
  if (manager.family === 'berry') {
    const byDefault = read('.yarnrc.yml').enableScripts !== false;
    return (name) => Boolean(objectAt(manifest, 'dependenciesMeta', name).built ?? byDefault);
  }
  if (manager.family !== 'pnpm') return () => true;

  const settings = { ...objectAt(manifest, 'pnpm'), ...read('pnpm-workspace.yaml') };
  const needsLeave = 'onlyBuiltDependencies' in settings || Number.parseInt(manager.release?.version ?? '', 10) >= 10;
  return (name) =>
    needsLeave
      ? isIn(settings.onlyBuiltDependencies, name) || objectAt(settings, 'allowBuilds')[name] === true
      : !isIn(settings.neverBuiltDependencies, name);
}
