import { structuredPatch } from 'diff';
import type { Finding, Tree } from '../../../transforms/kit/migration.js';
import { groupBy } from '../../group-by.js';
import { withoutFormatting } from '../follow-ups.js';
import { lineMap } from '../line-map.js';

export interface Place {
  readonly file: string;
  readonly line: number;
  /** The line reads as it did, spacing and quotes aside. */
  readonly intact: boolean;
}

const linesOf = (tree: Tree, path: string): string[] => (tree.read(path) ?? '').split('\n');

/** Follows a line from one tree to a later one, also into a new file. Undefined when its file is gone and so is it. */
export function placeFinder(earlier: Tree, later: Tree): (finding: Finding) => Place | undefined {
  const known = new Set(earlier.paths);
  const newFiles = later.paths.filter((path) => !known.has(path) && !later.locked(path));
  return ({ file, line }) => {
    const text = later.read(file);
    const words = withoutFormatting(linesOf(earlier, file)[line - 1]);
    const mapped = text === undefined ? undefined : lineMap(earlier.read(file) ?? '', text)(line);
    if (mapped && withoutFormatting(linesOf(later, file)[mapped - 1]) === words)
      return { file, line: mapped, intact: true };

    const matches = (tree: Tree, path: string): number[] =>
      linesOf(tree, path).flatMap((each, index) => (withoutFormatting(each) === words ? [index + 1] : []));
    for (const path of [file, ...newFiles]) {
      // A twin that was there all along is not this line.
      const found = matches(later, path);
      if (found[0] && found.length >= matches(earlier, path).length)
        return { file: path, line: found[0], intact: true };
    }
    return mapped ? { file, line: mapped, intact: false } : undefined;
  };
}

/** The files of `base` with those edits from `ours` to `head` that touch the findings' lines. */
export function withEditsOn(findings: readonly Finding[], base: Tree, ours: Tree, head: Tree): Map<string, string> {
  const files = new Map<string, string>();
  for (const ofFile of groupBy(findings, ({ file }) => file)) {
    const { file } = ofFile[0];
    const [original, migrated, edited] = [base.read(file), ours.read(file), head.read(file)];
    if (original === undefined || migrated === undefined || edited === undefined) continue;

    const inBase = lineMap(migrated, original);
    const lines = original.split('\n');
    const { hunks } = structuredPatch('', '', migrated, edited, '', '', { context: 0, stripTrailingCr: true });
    for (const { oldStart, oldLines, lines: changes } of hunks.toReversed()) {
      if (!ofFile.some(({ line }) => line >= oldStart && line < oldStart + oldLines)) continue;
      const [first, last] = [inBase(oldStart), inBase(oldStart + oldLines - 1)];
      lines.splice(
        first - 1,
        last - first + 1,
        ...changes.filter((line) => line.startsWith('+')).map((line) => line.slice(1)),
      );
    }
    files.set(file, lines.join('\n'));
  }
  return files;
}
