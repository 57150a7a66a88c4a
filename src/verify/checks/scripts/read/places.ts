import { posix } from 'node:path';
import type { Finding, Tree } from '../../../../../transforms/kit/migration.js';
import { fileIn } from '../../../../packages/paths.js';
import { lineOf } from '../../../../report/plain-text.js';
import { sourceFinder } from '../../../source-finder.js';
import type { Failure, Reading } from './reading.js';

export type Place = Pick<Finding, 'file' | 'line'>;

const FRAME = /(?:^|[\s(])([^\s():]+\.\w+)(?::|\()(\d+)\b/;

/** Gives each failure its file as the tree has it. */
export function withTreePaths(reading: Reading, dir: string, tree: Tree): Reading {
  const known = new Set(tree.paths);
  const failures = reading.failures.map((failure) => {
    const file = failure.file && (treePathOf(failure.file, dir, known) ?? failure.file);
    return { ...failure, file };
  });
  return { ...reading, failures };
}

/** Where a failure is in the repository: where its tool says, else by its stack trace, else by the test's title. */
export function placeOf({ name, file, line, text }: Failure, dir: string, tree: Tree): Place | undefined {
  const frames = framesIn(text, dir, tree);
  if (file === undefined) return frames.findLast((frame) => /test|spec/.test(frame.file)) ?? frames[0];
  const isSource = tree.read(file) !== undefined && tree.locked(file) !== 'generated';
  // A test that was compiled first has its lines only in the output.
  const source = isSource
    ? undefined
    : sourceFinder(tree, dir)(posix.relative(`/${dir}`, posix.resolve('/', dir, file)));
  const own = isSource ? file : source && fileIn(dir, source);
  if (!own) return frames[0];
  const title = name.split(/ [>›] /).at(-1) ?? '';
  const titleLine = lineOf(
    tree.read(own),
    ...["'", '"', '`'].map((quote) => quote + title + quote).filter(() => title),
  );
  // The last frame is the test's own; those before it may be in a helper that many tests share.
  const inTrace = frames.findLast((frame) => frame.file === own)?.line;
  return { file: own, line: inTrace ?? (isSource ? line : undefined) ?? titleLine };
}

function framesIn(text: readonly string[], dir: string, tree: Tree): Place[] {
  const known = new Set(tree.paths);
  return text.flatMap((each) => {
    const [, printed, line] = FRAME.exec(each) ?? [];
    const file = printed && treePathOf(printed, dir, known);
    return file && tree.locked(file) !== 'generated' ? { file, line: Math.max(1, Number(line)) } : [];
  });
}

function treePathOf(printed: string, dir: string, known: ReadonlySet<string>): string | undefined {
  const candidates = printed.startsWith('/') ? [printed.slice(1)] : [fileIn(dir, printed), posix.normalize(printed)];
  return candidates.find((path) => known.has(path));
}
