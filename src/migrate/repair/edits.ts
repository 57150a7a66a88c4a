import type { Edit } from './changes.js';

const inOrder = (edits: readonly Edit[]): Edit[] =>
  edits.toSorted((a, b) => a.start - b.start || a.end - b.end || (a.order ?? 0) - (b.order ?? 0));

export function edited(text: string, edits: readonly Edit[]): string {
  let [result, from] = ['', 0];
  for (const edit of inOrder(edits)) {
    result += text.slice(from, edit.start) + edit.text;
    from = Math.max(from, edit.end);
  }
  return result + text.slice(from);
}

/** The offsets between which an old one now lies. They differ where text was put in at that very place. */
export function moved(offset: number, edits: readonly Edit[]): readonly [from: number, to: number] {
  const growth = (list: readonly Edit[]): number =>
    list.reduce((sum, { start, end, text }) => sum + text.length - (end - start), 0);
  const before = edits.filter(({ end }) => end <= offset);
  return [offset + growth(before.filter(({ start }) => start < offset)), offset + growth(before)];
}
