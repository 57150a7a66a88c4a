import { pathMatcher } from './path-matcher.js';

/** What people write for other tools, and `.gitignore` syntax would take for a name that no file has. */
const MISTAKES: readonly (readonly [RegExp, string])[] = [
  [/\\(?![ !#*?[\]])|\\\*/, 'has a backslash; write folders with /'],
  [/^!?(?:[a-z]:\/|~\/)|(?:^!?|\/)\.\.(?:\/|$)/i, "must be a path from the repository's root, inside it"],
  [/\{[^{}]*,[^{}]*\}|[@+?*!]\(.*\)|\|/, 'has alternatives, which .gitignore syntax lacks; list each by itself'],
  [/,\s*\S*[/*]|[/*]\S*,|\n./, 'holds several patterns; list each by itself'],
  [/^\^|\$$|\/\.\*(?:\/|\.\w)|\.\+/, 'looks like a regular expression; write it in .gitignore syntax'],
  [/^\s|[^\\]\s$/, 'starts or ends with white space'],
  [/^#/, 'would be read as a comment; write \\# for a name that starts with #'],
  [/\[[^\]]*$/, 'has a [ that is not closed'],
  [/\/\/|\/\.\/|^!?\.?\/?$/, 'matches no path; remove the empty or . folder from it'],
];

/** Why a pattern, after those before it in its list, cannot mean what its author meant. */
export function mistakeIn(pattern: string, earlier: readonly string[]): string | undefined {
  const mistake = MISTAKES.find(([shape]) => shape.test(pattern))?.[1];
  if (mistake || !pattern.startsWith('!')) return mistake;
  if (earlier.length === 0) return 'takes back what no earlier pattern ignores';
  const example = pattern.replace(/^!\.?\/?/, '').replace(/[*?]+/g, 'a');
  return example.includes('/') && pathMatcher([...earlier, pattern])(example)
    ? 'cannot take back a file in an ignored folder; ignore `folder/*` in place of `folder/`'
    : undefined;
}
