import { fileOf, perFile, type SourceFile } from '../../kit/source-file.js';
import { append, is, isWritten, keyOf, MEMBERS, type Member, type Node, stringOf } from '../../kit/syntax.js';
import { OTHER, type Shape } from './schema.js';
import { shapesOf } from './shapes.js';

// Rules take the uses of a changed field from here. Whatever none of them takes is reported by `changed-field`.

export const takenIn = perFile(() => new Set<Node>());

const membersByKey = perFile((file) => {
  const members = new Map<string | undefined, Member[]>();
  for (const member of file.find(...MEMBERS)) append(members, keyOf(member), member);
  return members;
});

/** Whether a node holds one of these shapes, and nothing of the repository's own. */
export function holdsOnly(node: Node, shapes: readonly Shape[]): boolean {
  const held = shapesOf(node);
  return !held.includes(OTHER) && held.some((shape) => shapes.includes(shape));
}

/** Uses of a field on values of these shapes, writes included. It takes none. */
export const usesOf = (file: SourceFile, shapes: readonly Shape[], key: string): Member[] =>
  (membersByKey(file).get(key) ?? []).filter((member) => holdsOnly(member.object, shapes));

export function take<Taken extends Node>(node: Taken): Taken {
  takenIn(fileOf(node)).add(node);
  return node;
}

/** Takes the reads of a field that no rule has taken yet. */
export const takeReads = (file: SourceFile, shapes: readonly Shape[], key: string): Member[] =>
  usesOf(file, shapes, key)
    .filter((member) => !isWritten(member) && !takenIn(file).has(member))
    .map(take);

/** Takes the tests `'key' in value`. */
export const takeKeyTests = (
  file: SourceFile,
  shapes: readonly Shape[],
  key: string,
): Extract<Node, { type: 'BinaryExpression' }>[] =>
  file
    .find('BinaryExpression')
    .filter(
      (test) =>
        test.operator === 'in' &&
        !is(test.left, 'PrivateName') &&
        stringOf(test.left) === key &&
        holdsOnly(test.right, shapes),
    )
    .map(take);
