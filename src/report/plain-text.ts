import type picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Replaces control and text-direction characters, with which a repository could drive a terminal or hide text. */
export function printable(value: string): string {
  return value.replace(/(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, '\uFFFD');
}

/** The same, on one line. */
export function oneLine(value: string): string {
  return printable(value.replace(/\s*[\n\u2028\u2029]\s*/g, ' '));
}

/** "1 file", "2 files". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // Loading the locale takes a tenth of a scan's time.
  return `${count < 1000 ? count : count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;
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

/** Lines under their heading; nothing when there are none. */
export function indented(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];
}

/** The text of blocks of lines, with a blank line between those that are not empty. */
export function paragraphs(blocks: readonly (readonly string[])[]): string {
  return blocks.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}

/** Marks text as code in a message. A backtick in it would end the code early, and nothing in a message can escape one. */
export function asCode(value: string): string {
  return `\`${value.replaceAll('`', "'")}\``;
}

/** The first few items, and how many are left out: "a, b and 3 more". */
export function firstFew(items: readonly string[], count: number, separator: string, beforeRest: string): string {
  return (
    items.slice(0, count).join(separator) + (items.length > count ? `${beforeRest}${items.length - count} more` : '')
  );
}

/** The line of the first of `needles` that the text holds; 1 when it holds none. */
export function lineOf(text: string | undefined, ...needles: readonly string[]): number {
  const offset = needles.map((needle) => text?.indexOf(needle) ?? -1).find((index) => index !== -1);
  return text?.slice(0, offset ?? 0).split('\n').length ?? 1;
}

/** A line of a diff in its colour; undefined for one that is neither added nor removed. */
export function colouredChange(line: string, colors: Colors): string | undefined {
  if (line.startsWith('+')) return colors.green(line);
  return line.startsWith('-') ? colors.red(line) : undefined;
}
