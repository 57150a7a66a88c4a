import type * as t from '@babel/types';
import { endOf, startOf } from '../../kit/edits.js';
import { startsLine } from '../../kit/lists.js';
import { referencesTo } from '../../kit/scope.js';
import type { SourceFile } from '../../kit/source-file.js';
import { annotationOf, closest, is, isCall, type Node, parentOf, receiverOf, stringOf } from '../../kit/syntax.js';
import { exits } from '../model/conditions.js';
import { isNever } from '../model/narrowed.js';
import { shapeOfKind } from '../model/schema.js';
import { shapesOf } from '../model/shapes.js';
import { replaceValue } from '../rewrite.js';

// The clauses that a switch needs to stay exhaustive.

/** 1.x parts and events have cases that 0.3 lacked, so a switch that returned from every case needs one more. */
export function closeSwitch(file: SourceFile, statement: t.SwitchStatement, subject: Node, noun: string): void {
  const last = statement.cases.at(-1);
  const covered = statement.cases.map(({ test }) => shapeOfKind(stringOf(test)));
  const final = last && endingOf(last);
  const isExhaustive = !covered.includes(undefined) && shapesOf(subject).every((shape) => covered.includes(shape));
  if (!file.typed || !last || !isExhaustive || !exits(final) || is(final, 'BreakStatement', 'ContinueStatement'))
    return;
  const tail = file.commentsIn({ start: last.end, end: statement.end }).at(-1) ?? last;
  file.insert(endOf(tail), lineBefore(file, last) + refusal(file, last, 'default', noun));
}

/** A clause's last statement, inside its braces if it has them. */
function endingOf({ consequent }: t.SwitchCase): Node | undefined {
  const last = consequent.at(-1);
  return is(last, 'BlockStatement') ? last.body.at(-1) : last;
}

export const lineBefore = (file: SourceFile, clause: Node): string =>
  startsLine(file, clause) ? `\n${file.indentAt(clause)}` : ' ';

/** A clause that throws, laid out like its neighbour. */
function refusal(file: SourceFile, neighbour: Node, label: string, noun: string): string {
  const inner = startsLine(file, neighbour) ? lineBefore(file, neighbour) + file.style.indent : ' ';
  return `${label}:${inner}throw new Error(${file.quote(`Unsupported ${noun}`)})${file.style.semicolon}`;
}

/**
 * Mends a `default` that expects its subject to be `never`. The switch narrows the inner `key` alone, and that is missing
 * where a peer sent something unknown.
 */
export function keepExhaustive(
  file: SourceFile,
  statement: t.SwitchStatement,
  rest: readonly Node[],
  key: string,
  noun: string,
): void {
  const fallback = statement.cases.find(({ test }) => !test);
  if (!fallback || rest.length === 0) return;
  const types = rest.flatMap((use) => uncheckedType(use) ?? []);
  if (types.length < rest.length && !givesUp(fallback)) {
    const message = `A 1.x ${noun} is not \`never\` here: an unknown one has no \`${key}\`. Handle \`case undefined\`, and check \`.${key}\` instead.`;
    return file.followUp(rest[0] ?? fallback, 'blocker', message);
  }
  for (const use of rest) replaceValue(use, [use, `.${key}`]);
  // A `default` that copes with the unknown still has to get it.
  if (types.length === rest.length) for (const type of types) file.replace(type, 'undefined');
  else file.insert(startOf(fallback), [refusal(file, fallback, 'case undefined', noun), lineBefore(file, fallback)]);
}

/** Whether a clause ends by throwing, or by handing on the value that cannot be, as `return assertNever(value)` does. */
function givesUp(clause: t.SwitchCase): boolean {
  const last = endingOf(clause);
  const value = is(last, 'ReturnStatement')
    ? last.argument
    : is(last, 'ExpressionStatement')
      ? last.expression
      : undefined;
  const handedOn = isCall(value) && !receiverOf(value) ? value.arguments[0] : value;
  return is(last, 'ThrowStatement') || (handedOn != null && isNever(handedOn));
}

/** The `never` in `const check: never = value`, unless the constant is returned or passed on as one. */
function uncheckedType(use: Node): Node | undefined {
  const user = parentOf(use);
  if (is(user, 'TSSatisfiesExpression') && is(parentOf(user), 'ExpressionStatement')) return user.typeAnnotation;
  const id = is(user, 'VariableDeclarator') && is(user.id, 'Identifier') ? user.id : undefined;
  const isShown = (name: Node): boolean =>
    is(parentOf(name), 'UnaryExpression') || closest(name, 'TemplateLiteral') !== undefined;
  return id && referencesTo(id).every((name) => isShown(name) && !is(parentOf(name), 'TSAsExpression'))
    ? annotationOf(id)
    : undefined;
}
