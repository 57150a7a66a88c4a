import { applyPatch, parsePatch, reversePatch } from 'diff';
import type { PullFile } from '../../github/reviews.js';

/** What a pull request's diff shows of one file. Lines are those of the head. */
export interface FileDiff {
  /** Whether one hunk holds all of these lines. GitHub refuses a comment anywhere else. */
  shows(first: number, last: number): boolean;
  /** Undefined when GitHub gives no patch to tell by. */
  adds(line: number): boolean | undefined;
}

export function diffsOf(files: readonly PullFile[]): (path: string) => FileDiff {
  const diffs = new Map(files.map((file) => [file.path, fileDiff(file)]));
  return (path) => diffs.get(path) ?? fileDiff(undefined);
}

function fileDiff(file: PullFile | undefined): FileDiff {
  if (!file?.patch) {
    const untouched = !file || (file.status === 'renamed' && file.changes === 0);
    return { shows: () => false, adds: () => (untouched ? false : file.status === 'added' || undefined) };
  }
  const hunks = parsePatch(file.patch).flatMap((patch) => patch.hunks);
  const added = new Set(
    hunks.flatMap(({ newStart, lines }) =>
      lines
        .filter((line) => !/^[-\\]/.test(line))
        .flatMap((line, index) => (line.startsWith('+') ? [newStart + index] : [])),
    ),
  );
  return {
    shows: (first, last) => hunks.some(({ newStart, newLines }) => first >= newStart && last < newStart + newLines),
    adds: (line) => added.has(line),
  };
}

/** A file as it was before the pull request, given its text at the head. */
export function textBefore({ patch }: PullFile, text: string): string | undefined {
  const [parsed] = patch ? parsePatch(patch) : [];
  return (parsed && applyPatch(text, reversePatch(parsed))) || undefined;
}
