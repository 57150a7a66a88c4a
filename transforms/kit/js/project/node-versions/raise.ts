import { posix } from 'node:path';
import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import { lineAt } from '../../../edits.js';
import type { Package } from '../../../migration.js';
import type { RuleContext } from '../../rule.js';
import type { Project } from '../project.js';
import { finderFor, type Place } from './places.js';
import { asRange, lowestMajor, type NodeLine, raisedRange, raisedVersion } from './releases.js';

export interface NodeNeed {
  /** Starts a sentence: "v2". */
  readonly sdk: string;
  readonly line: NodeLine;
  /** The packages that move to the SDK. */
  readonly members: readonly Package[];
  /** For a package that cannot run on every release from the line on: those that it can. */
  narrower?(member: Package): string | undefined;
}

/** Raises each Node version that bears on the packages and is too low, and reports those that it may not. */
export function raiseNodeVersions(project: Project, context: RuleContext, need: NodeNeed): void {
  for (const member of need.members) raiseManifest(project, member, need);
  for (const path of project.tree.paths.filter(finderFor)) {
    const dir = project.packagesAbove(path)[0]?.dir ?? '';
    const members = need.members.filter((member) => dir === '' || `${member.dir}/`.startsWith(`${dir}/`));
    if (members.length > 0) raiseFile(project, context, path, { ...need, members });
  }
}

function raiseFile(project: Project, context: RuleContext, path: string, need: NodeNeed): void {
  const { sdk, line, members } = need;
  const text = project.tree.read(path) ?? '';
  const narrower = members.map((member) => need.narrower?.(member)).find(Boolean);
  const low = (finderFor(path)?.(text, line) ?? []).filter(
    ({ version }) => validRange(asRange(version)) && !intersects(asRange(version), narrower ?? `>=${line.major}`),
  );
  const obstacleTo = ({ obstacle, version }: Place): string | undefined => {
    if (obstacle) return obstacle;
    if (!runsOneOf(project, path, members)) return 'Raise it if it runs the migrated package.';
    // One stage of an image would otherwise build what the next cannot load.
    if (low.some((other) => other.obstacle)) return 'Raise it with the other images of this file.';
    return project.tree.locked(path) || Number.parseInt(version, 10) > line.major ? 'Raise it.' : undefined;
  };
  for (const place of low) {
    const { offset, version } = place;
    const obstacle = obstacleTo(place);
    if (obstacle) {
      const needed = narrower ? `\`${narrower}\`` : `${line.major} or later`;
      const message = `This names Node ${version}, and ${sdk} needs Node ${needed}. ${obstacle}`;
      context.report({ path, line: lineAt(text, offset) }, 'check', message);
    } else {
      context.editText(path, { start: offset, end: offset + version.length }, raisedVersion(version, line));
    }
  }
}

/** A file above a package may be another program's, unless it names the package or picks Node for its workspace. */
function runsOneOf(project: Project, path: string, members: readonly Package[]): boolean {
  const { tree } = project;
  const [owner] = project.packagesAbove(path);
  const text = tree.read(path) ?? '';
  if (members.some((member) => member === owner || (member.dir !== '' && text.includes(member.dir)))) return true;
  const folder = posix.dirname(path);
  const isWorkspace =
    tree.read(posix.join(folder, 'pnpm-workspace.yaml')) !== undefined ||
    Boolean(tree.read(posix.join(folder, 'package.json'))?.includes('"workspaces"'));
  return isWorkspace && posix.basename(path).startsWith('.');
}

function raiseManifest(project: Project, member: Package, { line, narrower }: NodeNeed): void {
  const { manifest } = member;
  const json = JSON.parse((project.tree.read(manifest) ?? '{}').replace(/^\uFEFF/, ''));
  const raise = (section: string, raised: (range: string) => string): void => {
    const range: unknown = json[section]?.node;
    if (typeof range !== 'string' || (lowestMajor(range) ?? line.major) >= line.major) return;
    project.dependencyChanges.push({ manifest, section, name: 'node', range: raised(range) });
  };
  raise('engines', (range) => narrower?.(member) ?? raisedRange(range, line));
  raise('volta', (version) => raisedVersion(version, line));
}
