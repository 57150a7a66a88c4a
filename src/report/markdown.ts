import { printable } from './plain-text.js';

/** Shows any string as it is, on one line: it can form no markup, mention, issue reference or link. */
export function text(value: string): string {
  // GitHub finds mentions and links after it has undone backslash escapes, so only a code span stops them.
  const words = oneLine(value).split(' ');
  const first = words.findIndex((word) => word !== '');
  return words
    .map((word, index) => (ACTIVE_WORD.test(word) ? code(word) : escapeWord(word, index === first)))
    .join(' ');
}

/** Shows any string as a code span, on one line. In a table, pass the result through `cell`. */
export function code(value: string): string {
  const content = oneLine(value);
  if (content.trim() === '') return content;
  const ticks = '`'.repeat(longestBacktickRun(content) + 1);
  const padding = /^[` ]|[` ]$/.test(content) ? ' ' : '';
  return `${ticks}${padding}${content}${padding}${ticks}`;
}

/** Shows a finding's message: what a pair of backticks encloses is code, and the rest is text. */
export function message(value: string): string {
  const parts = oneLine(value)
    .trim()
    .split(/`([^`]+)`/);
  const rendered = parts.map((part, index) => (index % 2 === 1 ? code(part) : text(part)));
  // Two code spans that touch would read as one longer run of backticks.
  return rendered.reduce((all, part) => (all.endsWith('`') && part.startsWith('`') ? `${all} ${part}` : all + part));
}

/** A fenced block that its content cannot close. */
export function fence(content: string, language = ''): string {
  const ticks = '`'.repeat(Math.max(3, longestBacktickRun(content) + 1));
  return `${ticks}${language}\n${content.replace(/\r?\n$/, '')}\n${ticks}`;
}

/** For code that is shown as it is: none of it can then pass for one of our hidden markers. */
export function withoutMarkers(value: string): string {
  return value.replaceAll('<!-- sdkshift:', '<!-- sdkshift :');
}

/** A section that is closed until a reader opens it. Its summary is HTML; with no paragraphs there is none. */
export function folded(summary: string, paragraphs: readonly string[]): string {
  const shown = paragraphs.filter((paragraph) => paragraph !== '');
  return shown.length > 0 ? [`<details><summary>${summary}</summary>`, ...shown, '</details>'].join('\n\n') : '';
}

/** Makes a line of Markdown safe as a table cell, where a bar ends the cell even inside a code span. */
export function cell(markdown: string): string {
  return markdown.replaceAll('|', '\\|');
}

/** A table of cells that are already Markdown. */
export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  return [headings, headings.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}

/** A link around a label that is already Markdown. */
export function link(label: string, url: string): string {
  const target = url.replace(/[\s()<>\\`|]/g, (character) =>
    '()'.includes(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
  return `[${label}](${target})`;
}

/** Mentions, issue references, addresses, emoji codes, and characters that read badly or not at all when escaped. */
const ACTIVE_WORD = /[@`\\|$]|#\d|\bGH-\d|:\/\/|\bwww\.|:[\w+-]+:/i;

function escapeWord(word: string, startsLine: boolean): string {
  const escaped = word.replace(/[*_~[\]<>&]|!$/g, '\\$&');
  return startsLine ? escaped.replace(/^[#+=-]/, '\\$&').replace(/^(\d+)([.)])$/, '$1\\$2') : escaped;
}

function oneLine(value: string): string {
  return printable(value.replace(/\s+/g, ' '));
}

function longestBacktickRun(value: string): number {
  return (value.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
