import intersects from 'semver/ranges/intersects.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import type { Tree } from '../../../../transforms/kit/migration.js';
import { readJsonOrYaml, stringsAt } from '../../../packages/json.js';
import { managerOfProject } from '../../../packages/npm/install/managers.js';
import { readNpmrc } from '../../../packages/npm/install/operator-settings.js';
import type { Project } from '../../../packages/npm/projects.js';
import { fileIn } from '../../../packages/paths.js';
import type { InstalledProject, Side } from '../../check.js';
import { type Outcome, skipped } from '../../outcome.js';
import { installBlocker } from '../lockfile/run.js';

// Our installs ignore `engines`, as our Node need not be the project's. Its own install may not, and pnpm and Yarn
// lock the newest release of a package whatever Node that needs.

/** Whether the project's install refuses a package whose `engines` do not fit. */
export function enforcesEngines(tree: Tree, project: Project): boolean {
  const text = (name: string): string => tree.read(fileIn(project.dir, name)) ?? '';
  if (managerOfProject(tree, project).family === 'yarn') return !/ignore-engines"? +true/.test(text('.yarnrc'));
  const { engineStrict } = readJsonOrYaml(tree, fileIn(project.dir, 'pnpm-workspace.yaml'));
  return String(engineStrict ?? readNpmrc(text('.npmrc'))['engine-strict']) === 'true';
}

/** The major versions of Node that the project says it runs on. */
function declaredMajors(tree: Tree, { dir }: Project): number[] {
  const pinned = ['.nvmrc', '.node-version'].map((name) => tree.read(fileIn(dir, name))?.trim());
  const { node } = stringsAt(readJsonOrYaml(tree, fileIn(dir, 'package.json')), 'engines');
  return [...pinned, node].flatMap((range) => (range && validRange(range) && minVersion(range)?.major) || []);
}

/** The likeliest cause of a script that does not run, where it holds. */
export function olderNodeClause(tree: Tree, project: Project): string {
  const [wanted, own] = [Math.max(...declaredMajors(tree, project)), Number.parseInt(process.versions.node, 10)];
  return wanted > own ? ` (the project asks for Node ${wanted}; run sdkshift on that, not on ${own})` : '';
}

/** A package that the migration brings, and that ends the install on a Node where it worked. */
export async function refusedByEngines(context: InstalledProject): Promise<Outcome[]> {
  const needsOn = (side: Side): Promise<{ name: string; range: string }[]> =>
    context.withWorkingCopy(side, async ({ packages }) =>
      packages.flatMap(({ manifest }) => {
        const range = stringsAt(manifest, 'engines').node;
        const name = `${manifest.name}@${manifest.version}`.replace(/[^\w@/.+-]/g, '');
        return range && validRange(range) ? { name, range } : [];
      }),
    );
  const declared = declaredMajors(context.after, context.project);
  // A project that names no version may be installed on any, such as this one.
  const majors = declared.length > 0 ? declared : [Number.parseInt(process.versions.node, 10)];
  const needs = await needsOn('after');
  for (const node of majors) {
    const misfits = needs.filter(({ range }) => !intersects(range, `${node}.x`));
    const old = misfits.length > 0 ? await needsOn('before') : [];
    const misfit = misfits.find(({ name }) => !old.some((earlier) => earlier.name === name));
    if (!misfit) continue;
    const detail = `\`${misfit.name}\` needs Node \`${misfit.range}\``.replaceAll(/\s+/g, ' ');
    const message = `${detail}, and this project's install enforces that, so it now fails on Node ${node}. Use a newer Node everywhere, or hold that package at an earlier release with \`overrides\` or \`resolutions\`.`;
    const blocker = installBlocker(context, fileIn(context.project.dir, 'package.json'), message);
    return declared.length > 0
      ? [{ status: 'failed', detail, findings: [blocker] }]
      : [{ ...skipped(detail), findings: [{ ...blocker, severity: 'check' }] }];
  }
  return [];
}
