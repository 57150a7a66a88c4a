import { posix } from 'node:path';
import gte from 'semver/functions/gte.js';
import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import type { Node } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { V1 } from '../../mcp/targets.js';

/** The release of v1 that brought each behaviour. */
const SINCE = {
  /** An unknown tool and invalid arguments give a result with `isError`, where they gave an error. */
  refusalsAsResults: '1.21.0',
  /** A server validates a tool's result, and an aborted request rejects as a timeout. */
  validatedResults: '1.24.0',
  abortAsTimeout: '1.24.0',
  silenceAfterCancel: '1.26.0',
  eagerHandlers: '1.32.2',
};

const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];

/** Whether the v1 that a node runs on has a behaviour: the locked release, else the newest that an install would get. */
export function hasBehaviour(node: Node, behaviour: keyof typeof SINCE): boolean {
  const file = fileOf(node);
  const { range = '*', version } = file.project.dependencyOf(file.path, V1) ?? {};
  if (!isLocked(file) && validRange(range)) return intersects(range, `>=${SINCE[behaviour]}`);
  return version === undefined || gte(version, SINCE[behaviour]);
}

const isLocked = ({ project, path }: SourceFile): boolean =>
  project
    .packagesAbove(path)
    .some(({ dir }) => LOCKFILES.some((name) => project.tree.paths.includes(posix.join(dir, name))));
