import type { Node } from '@babel/types';
import { isScript, isTypeScript, parseScript } from '../../transforms/kit/js/syntax/parse.js';
import type { FileChange } from '../report/report.js';

const JSDOC_CAST = /\/\*\*\s*@type\s*\{(?!const\})[^\n]*?\}\s*\*\/\s*\(/g;

/** How many casts these changes add to files that were there. `as const` takes nothing on trust, and is none. */
export function addedCasts(changes: readonly FileChange[]): number {
  let added = 0;
  for (const { path, before, after } of changes) {
    if (before === undefined || !isScript(path)) continue;
    if (isTypeScript(path) && linesWithAs(before) === linesWithAs(after)) continue;
    const now = castsIn(path, after);
    if (now > 0) added += Math.max(0, now - castsIn(path, before));
  }
  return added;
}

/** Most changes touch none of these, and need not be parsed. */
const linesWithAs = (text: string): string =>
  text
    .split('\n')
    .filter((line) => /\bas\b/.test(line))
    .map((line) => line.trim())
    .join('\n');

function castsIn(path: string, text: string): number {
  if (!isTypeScript(path)) return text.match(JSDOC_CAST)?.length ?? 0;
  // Declarations that a build has written hold no expression, and need not parse.
  if (!/\bas\s/.test(text) || /\.d\.[cm]?ts$/i.test(path)) return 0;
  let count = 0;
  const pending: unknown[] = [parseScript(path, text).program];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null) continue;
    if (isNode(value) && isCast(value)) count++;
    for (const [key, child] of Object.entries(value)) if (key !== 'loc') pending.push(child);
  }
  return count;
}

const isNode = (value: object): value is Node => 'type' in value;

function isCast(node: Node): boolean {
  if (node.type !== 'TSAsExpression') return false;
  const type = node.typeAnnotation;
  return !(type.type === 'TSTypeReference' && type.typeName.type === 'Identifier' && type.typeName.name === 'const');
}
