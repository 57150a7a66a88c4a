import { posix } from 'node:path';
import gte from 'semver/functions/gte.js';
import valid from 'semver/functions/valid.js';
import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import type { Node } from '../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../kit/js/syntax/source-file.js';
import { V1 } from '../mcp/targets.js';

/** The release of v1 that brought each behaviour. */
const SINCE = {
  chainedCallbacks: '1.13.2',
  mergedEnvironment: '1.15.1',
  /** An unknown tool and invalid arguments give a result with `isError`, where they gave an error. */
  refusalsAsResults: '1.21.0',
  validatedResults: '1.24.0',
  abortAsTimeout: '1.24.0',
  /** Node's HTTP transport read 4 MiB at most until this release, and has again since `bodyLimit`. */
  unlimitedNodeBody: '1.25.0',
  oneConnection: '1.26.0',
  abortOnClose: '1.26.0',
  silenceAfterCancel: '1.26.0',
  stdioLimit: '1.30.0',
  bodyLimit: '1.30.1',
  sameOriginRedirects: '1.32.0',
  eagerHandlers: '1.32.2',
};

type Behaviour = keyof typeof SINCE;

const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];

/** Whether a file may run on a release from before a behaviour: the locked one, else the lowest of its range. */
export function predates({ project, path }: SourceFile, behaviour: Behaviour): boolean {
  const version = project.dependencyOf(path, V1)?.version;
  return !version || !valid(version) || !gte(version, SINCE[behaviour]);
}

/** Whether an install without a lockfile, as a published package's users make, gets a behaviour. */
export function comesWithFreshInstall({ project, path }: SourceFile, behaviour: Behaviour): boolean {
  const range = validRange(project.dependencyOf(path, V1)?.range ?? '*');
  return range === null || intersects(range, `>=${SINCE[behaviour]}`);
}

/** Whether the repository's own install gets a behaviour. */
export function hasBehaviour(node: Node, behaviour: Behaviour): boolean {
  const file = fileOf(node);
  return isLocked(file) ? !predates(file, behaviour) : comesWithFreshInstall(file, behaviour);
}

const isLocked = ({ project, path }: SourceFile): boolean =>
  project
    .packagesAbove(path)
    .some(({ dir }) => LOCKFILES.some((name) => project.tree.paths.includes(posix.join(dir, name))));
