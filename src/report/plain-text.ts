import type picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Replaces control and text-direction characters, with which a repository could drive a terminal or hide text. */
export function printable(value: string): string {
  return value.replace(/(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD');
}

/** "1 file", "2 files". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;
}

/** Cuts text that is longer than `length`, and shows that it did. */
export function shortened(value: string, length: number): string {
  return value.length > length ? `${value.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : value;
}

/** Lines of cells, each column as wide as its longest cell. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, value] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, value.length);
  }
  return rows.map((row) =>
    row
      .map((value, index) => value.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
