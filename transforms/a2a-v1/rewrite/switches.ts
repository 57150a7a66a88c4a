import type * as t from '@babel/types';
import { endOf } from '../../kit/edits.js';
import { gapBefore, startsLine } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { exits } from '../../kit/js/syntax/conditions.js';
import { is, type Node, stringOf } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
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
  context.edit(file.at(endOf(tail)), gapBefore(last) + refusal(last, noun));
}

/** A clause's last statement, inside its braces if it has them. */
function endingOf({ consequent }: t.SwitchCase): Node | undefined {
  const last = consequent.at(-1);
  return is(last, 'BlockStatement') ? last.body.at(-1) : last;
}

/** A clause that throws, laid out like its neighbour. */
function refusal(neighbour: Node, noun: string): string {
  const file = fileOf(neighbour);
  const inner = startsLine(file, neighbour) ? gapBefore(neighbour) + file.style.indent : ' ';
  return `default:${inner}throw new Error(${file.quote(`Unsupported ${noun}`)})${file.style.semicolon}`;
}
