import type * as t from '@babel/types';
import { endOf, startOf } from '../../kit/edits.js';
import { replaceValue } from '../../kit/js/rewrite/expressions.js';
import { gapBefore, startsLine } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { exits } from '../../kit/js/syntax/conditions.js';
import {
  annotationOf,
  closest,
  is,
  isCall,
  type Node,
  parentOf,
  receiverOf,
  stringOf,
} from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { variableOf } from '../../kit/js/syntax/variables.js';
import { isNever } from '../model/narrowed-types.js';
import { shapeOfKind } from '../model/schema.js';
import { shapesOf } from '../model/shapes.js';

// The clauses that a switch needs to stay exhaustive.

type Switch = t.SwitchStatement;

/** 1.x parts and events have cases that 0.3 lacked, so a switch that returned from every case needs one more. */
export function addThrowingDefault(context: RuleContext, statement: Switch, subject: Node, noun: string): void {
  const file = fileOf(statement);
  const last = statement.cases.at(-1);
  const covered = statement.cases.map(({ test }) => shapeOfKind(stringOf(test)));
  const final = last && endingOf(last);
  const isExhaustive = !covered.includes(undefined) && shapesOf(subject).every((shape) => covered.includes(shape));
  if (!file.typed || !last || !isExhaustive || !exits(final) || is(final, 'BreakStatement', 'ContinueStatement'))
    return;
  const tail = file.commentsIn({ start: last.end, end: statement.end }).at(-1) ?? last;
  context.edit(file.at(endOf(tail)), gapBefore(last) + refusal(last, 'default', noun));
}

/** A clause's last statement, inside its braces if it has them. */
function endingOf({ consequent }: t.SwitchCase): Node | undefined {
  const last = consequent.at(-1);
  return is(last, 'BlockStatement') ? last.body.at(-1) : last;
}

/** A clause that throws, laid out like its neighbour. */
function refusal(neighbour: Node, label: string, noun: string): string {
  const file = fileOf(neighbour);
  const inner = startsLine(file, neighbour) ? gapBefore(neighbour) + file.style.indent : ' ';
  return `${label}:${inner}throw new Error(${file.quote(`Unsupported ${noun}`)})${file.style.semicolon}`;
}

/**
 * Mends a `default` that expects its subject to be `never`. The switch narrows the inner `key` alone, and that is missing
 * where a peer sent something unknown.
 */
export function keepExhaustive(context: RuleContext, statement: Switch, rest: Node[], key: string, noun: string): void {
  const file = fileOf(statement);
  const fallback = statement.cases.find(({ test }) => !test);
  if (!fallback || rest.length === 0) return;
  const types = rest.flatMap((use) => uncheckedType(use) ?? []);
  if (types.length < rest.length && !endsByRefusing(fallback)) {
    const message = `A 1.x ${noun} is not \`never\` here: an unknown one has no \`${key}\`. Handle \`case undefined\`, and check \`.${key}\` instead.`;
    return context.report(rest[0] ?? fallback, 'blocker', message);
  }
  for (const use of rest) replaceValue(context, use, [use, `.${key}`]);
  // A `default` that copes with the unknown still has to get it.
  if (types.length === rest.length) for (const type of types) context.edit(type, 'undefined');
  else context.edit(file.at(startOf(fallback)), [refusal(fallback, 'case undefined', noun), gapBefore(fallback)]);
}

/** Whether a clause ends by throwing, or by handing on the value that cannot be, as `return assertNever(value)` does. */
function endsByRefusing(clause: t.SwitchCase): boolean {
  const last = endingOf(clause);
  if (!is(last, 'ReturnStatement', 'ExpressionStatement')) return is(last, 'ThrowStatement');
  const value = is(last, 'ReturnStatement') ? last.argument : last.expression;
  const handedOn = isCall(value) && !receiverOf(value) ? value.arguments[0] : value;
  return handedOn != null && isNever(handedOn);
}

/** The `never` in `const check: never = value`, unless the constant is returned or passed on as one. */
function uncheckedType(use: Node): Node | undefined {
  const user = parentOf(use);
  if (is(user, 'TSSatisfiesExpression') && is(parentOf(user), 'ExpressionStatement')) return user.typeAnnotation;
  const id = variableOf(user);
  const isShown = (name: Node): boolean =>
    is(parentOf(name), 'UnaryExpression') || closest(name, 'TemplateLiteral') !== undefined;
  return id && referencesTo(id).every((name) => isShown(name) && !is(parentOf(name), 'TSAsExpression'))
    ? annotationOf(id)
    : undefined;
}
