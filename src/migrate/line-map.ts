import { diffLines } from 'diff';
import type { Finding, MigrationOutput, Tree } from '../../transforms/kit/migration.js';

/** Where each line of `before` is in `after`. A rewritten line maps to its replacement, a removed one to the next. */
export function lineMap(before: string, after: string): (line: number) => number {
  const mapped: number[] = [];
  let next = 1;
  const parts = diffLines(before, after);
  for (const [index, { added, removed, count }] of parts.entries()) {
    const following = parts[index + 1];
    const replacement = following?.added ? following.count : 1;
    const span = removed ? replacement : count;
    if (!added) for (let offset = 0; offset < count; offset++) mapped.push(next + Math.min(offset, span - 1));
    if (!removed) next += count;
  }
  const last = Math.max(1, next - 1);
  return (line) => Math.min(mapped[line - 1] ?? last, last);
}

/** A migration's findings, moved from the lines of its output to those of the tree that it read. */
export function findingsOnInputLines({ files, findings }: MigrationOutput, tree: Tree): Finding[] {
  const maps = new Map([...files].map(([path, after]) => [path, lineMap(after, tree.read(path) ?? '')]));
  return findings.map((finding) => ({ ...finding, line: maps.get(finding.file)?.(finding.line) ?? finding.line }));
}
