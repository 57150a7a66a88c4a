import { resolveName } from './names.js';
import type { PhpNode } from './parse.js';

/**
 * The classes that the docblock before a declaration or statement gives under a tag, for one variable if it names one.
 * `Session[]` and `array<string, Session>` give `Session`.
 */
export function documentedClasses(
  owner: PhpNode | undefined,
  tag: 'var' | 'param' | 'return',
  variable?: string,
): string[] {
  const comment = owner?.file.comments.findLast(({ end }) => end <= owner.start);
  if (!owner || !comment?.text.startsWith('/**') || owner.file.text.slice(comment.end, owner.start).trim() !== '')
    return [];
  const tags = comment.text.matchAll(new RegExp(`@${tag}[ \\t]+((?:[^\\s<]|<[^>\\n]*>)+)(?:[ \\t]+(\\$\\w+))?`, 'g'));
  return Array.from(tags)
    .filter(([, , named]) => named === undefined || named === variable)
    .flatMap(([, type]) => type?.match(/(?<![\w\\])\\?[A-Z][\w\\]*/g) ?? [])
    .map((name) => resolveName(name, owner));
}
