import type * as t from '@babel/types';
import { append, isWritten, keyOf, type Member, type Node } from '../../kit/js/syntax/nodes.js';
import { fileOf, perFile, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { OTHER, type Shape } from './schema.js';
import { shapesOf } from './shapes.js';
import { keyAskedBy } from './syntax.js';

// Rules mark the uses of a changed field that they handle. `changed-field` and `untyped-use` report the rest.

export const handledIn = perFile(() => new Set<Node>());

const membersByKey = perFile((file) => {
  const members = new Map<string | undefined, Member[]>();
  for (const member of file.members) append(members, keyOf(member), member);
  return members;
});

/** Whether a node holds one of these shapes, and nothing of the repository's own. */
export function holdsOnly(node: Node, shapes: readonly Shape[]): boolean {
  const held = shapesOf(node);
  return !held.includes(OTHER) && held.some((shape) => shapes.includes(shape));
}

/** Uses of a field on values of these shapes, writes included. It marks none. */
export const usesOf = (file: SourceFile, shapes: readonly Shape[], key: string): Member[] =>
  (membersByKey(file).get(key) ?? []).filter((member) => holdsOnly(member.object, shapes));

export function markHandled<Taken extends Node>(node: Taken): Taken {
  handledIn(fileOf(node)).add(node);
  return node;
}

/** The reads of a field that no rule has handled yet, which now count as handled. */
export const handleReads = (file: SourceFile, shapes: readonly Shape[], key: string): Member[] =>
  usesOf(file, shapes, key)
    .filter((member) => !isWritten(member) && !handledIn(file).has(member))
    .map(markHandled);

/** The tests `'key' in value`, which now count as handled. */
export const handleKeyTests = (file: SourceFile, shapes: readonly Shape[], key: string): t.BinaryExpression[] =>
  file
    .find('BinaryExpression')
    .filter((test) => keyAskedBy(test) === key && holdsOnly(test.right, shapes))
    .map(markHandled);
