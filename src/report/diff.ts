import { createTwoFilesPatch, OMIT_HEADERS } from 'diff';
import { type Colors, colouredChange, printable } from './plain-text.js';
import type { FileChange } from './report.js';

/** A patch that `git apply` takes. A binary lockfile is only named. */
export function unifiedDiff(changes: readonly FileChange[]): string {
  return changes
    .map(({ path, before, after }) => {
      if (after.includes('\0') && path.endsWith('.lockb'))
        return `Binary files ${quoted(`a/${path}`)} and ${quoted(`b/${path}`)} differ\n`;
      const hunks = createTwoFilesPatch('', '', before ?? '', after, '', '', {
        context: 3,
        headerOptions: OMIT_HEADERS,
      });
      return `--- ${before === undefined ? '/dev/null' : quoted(`a/${path}`)}\n+++ ${quoted(`b/${path}`)}\n${withoutCommands(hunks)}`;
    })
    .join('');
}

/** The same for the eye: coloured, and with nothing in it that could drive the terminal. */
export function colouredDiff(changes: readonly FileChange[], colors: Colors): string {
  const paint = (line: string, index: number): string => {
    if (index < 2) return colors.bold(line);
    return line.startsWith('@@') ? colors.cyan(line) : (colouredChange(line, colors) ?? line);
  };
  const patches = changes.map((change) => printable(unifiedDiff([change]).replaceAll('\r\n', '\n')));
  return patches.map((patch) => patch.split('\n').map(paint).join('\n')).join('');
}

/** A line of context that a log would obey is taken out and put back, which leaves the patch's effect as it is. */
function withoutCommands(hunks: string): string {
  return hunks.replace(/(?<=\n) ([^\S\n]*::[^\n]*\n(?:\\ No newline.*\n)?)/g, '-$1+$1');
}

function quoted(name: string): string {
  return /[\p{Cc}"\\]/u.test(name) ? JSON.stringify(name) : name;
}
