import type { Finding, Tree } from '../../../transforms/kit/migration.js';
import { SCRIPT } from '../../packages/paths.js';
import { asCode, lineOf, shortened } from '../../report/plain-text.js';
import type { Member } from '../affected-projects.js';
import type { CheckContext } from '../check.js';
import { INSIDE } from './launch.js';
import type { Entry } from './start-command.js';

export type Place = Pick<Finding, 'file' | 'line'>;

/** What a program said, as code on one line. */
export function quoted(text: string): string {
  return asCode(shortened(text.slice(0, 1000).replace(/\s+/g, ' ').trim(), 200));
}

export function nameOf({ file, args }: Entry): string {
  return quoted([file, ...args].join(' '));
}

/** The line of stderr that best says why a program stopped, ready to follow a clause. */
export function stderrClause(stderr: string): string {
  const lines = stderr
    .split('\n')
    .map((line) => line.replaceAll(`file://${INSIDE}/`, '').replaceAll(`${INSIDE}/`, '').trim())
    .filter((line) => /\w/.test(line) && !/^(?:at |Node\.js v|\(node:|\(Use )/.test(line));
  const line =
    lines.find((candidate) => /^\w*Error\b/.test(candidate)) ??
    lines.find((candidate) => /error|usage|required|missing|must/i.test(candidate)) ??
    lines.at(-1);
  return line ? `, saying ${quoted(line)}` : '';
}

/** The first place in the repository that a stack trace names. */
export function crashSite(tree: Tree, stderr: string): Place | undefined {
  return [...stderr.matchAll(new RegExp(`${INSIDE}/([^\\s:()]+)(?::(\\d+))?`, 'g'))]
    .map(([, file = '', line = '1']) => ({ file, line: Number(line) }))
    .find(({ file, line }) => SCRIPT.test(file) && line <= (tree.read(file)?.split('\n').length ?? 0));
}

/** Where the name in a subject such as "tool add" is written, in a changed file if possible. */
export function placeOf(
  { after, changed }: CheckContext,
  { files }: Member,
  entry: string,
  subject: string,
): Place | undefined {
  const name = /\s(.+)/.exec(subject)?.[1];
  if (!name) return undefined;
  const spellings = ["'", '"', '`'].map((quote) => quote + name + quote);
  const isChanged = new Set(changed);
  const [best] = files
    .filter((path) => SCRIPT.test(path))
    .flatMap((file) => {
      const text = after.read(file) ?? '';
      const offset = spellings.map((spelling) => text.indexOf(spelling)).find((index) => index !== -1);
      if (offset === undefined || after.locked(file)) return [];
      // A call's first argument is more likely to declare the name than to use it.
      const isArgument = text.slice(0, offset).trimEnd().endsWith('(');
      const drawbacks = [/test|spec/.test(file), !isChanged.has(file), !isArgument, file !== entry];
      return { file, rank: drawbacks.map(Number).join('') };
    })
    .sort((a, b) => a.rank.localeCompare(b.rank));
  return best && { file: best.file, line: lineOf(after.read(best.file), ...spellings) };
}
