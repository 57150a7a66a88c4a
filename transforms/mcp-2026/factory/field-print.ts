import type * as t from '@babel/types';
import { type Code, contains, endOf, startOf } from '../../kit/edits.js';
import { constructorOf } from '../../kit/flow/members.js';
import { fileOf } from '../../kit/source-file.js';
import { annotationOf, is, isCall, keyOf, type Node, unwrap, within } from '../../kit/syntax.js';
import { bindingOf, freeIn, isInside } from '../code/blocks.js';
import { body, gather, insertAbove, moved, runsOf, supplant } from '../code/move.js';
import { awaits } from './print.js';

export interface FieldPlan {
  readonly owner: t.Class;
  readonly key: string;
  readonly property: t.ClassProperty | t.ClassPrivateProperty | undefined;
  /** The expression that makes the server. */
  readonly value: Node;
  /** The constructor's statements that build the server. */
  readonly initial: readonly Node[];
  /** Those near the entry. */
  readonly nearby: readonly Node[];
  /** Whether the constructor must go on building one. */
  readonly eager: boolean;
}

export function printField(plan: FieldPlan, indent: string): Code {
  const { owner, key, property, value, initial, nearby } = plan;
  const file = fileOf(owner);
  const { semicolon } = file.style;
  const taken = new Set([...owner.body.body, ...within(owner, 'MemberExpression')].map(keyOf));
  let name = ['createServer', 'buildServer'].find((choice) => !taken.has(choice)) ?? 'createMcpServer';
  while (taken.has(name)) name += 'Anew';

  const hasBuilder = property?.value === value || initial.length > 0;
  if (hasBuilder) {
    if (property) loosen(property, plan);
    writeBuilder(plan, name);
  }
  if (nearby.length === 0) return `() => this.${name}()`;
  const lines = [
    ...(hasBuilder ? [`this.${name}()${semicolon}`] : []),
    ...gather(nearby, indent + file.style.indent),
    `return this.${key}${semicolon}`,
  ];
  return [awaits(nearby) ? 'async ' : '', '() => ', body(file, indent, lines)];
}

function typeOfField({ owner, property, value }: FieldPlan): string {
  const file = fileOf(owner);
  const [annotation, made] = [property && annotationOf(property), unwrap(value)];
  if (annotation && !is(annotation, 'TSUnionType')) return file.textOf(annotation);
  const callee = file.textOf(isCall(made) ? made.callee : made);
  return is(made, 'NewExpression') ? callee : `ReturnType<typeof ${callee}>`;
}

/** The field is now filled by a method, and more than once. */
function loosen(property: t.ClassProperty | t.ClassPrivateProperty, plan: FieldPlan): void {
  const file = fileOf(property);
  const readonly = /\breadonly\s+/.exec(file.text.slice(startOf(property), startOf(property.key)));
  const at = startOf(property) + (readonly?.index ?? 0);
  if (readonly) file.replace({ start: at, end: at + readonly[0].length }, '');
  if (property.value === plan.value) {
    const type = file.typed && !property.typeAnnotation ? `: ${typeOfField(plan)}` : '';
    file.replace({ start: endOf(property.typeAnnotation ?? property.key), end: endOf(plan.value) }, type);
  }
  if (file.typed && !property.optional && !property.definite) file.insert(endOf(property.key), '!');
}

function writeBuilder(plan: FieldPlan, name: string): void {
  const { owner, key, property, value, initial, eager } = plan;
  const file = fileOf(owner);
  const { semicolon } = file.style;
  const maker = constructorOf(owner);
  const anchor = maker ?? owner.body.body.find((member) => is(member, 'ClassMethod')) ?? owner;
  // Statements that read the constructor's parameters can only become a function inside it.
  const closure = freeIn(initial).some((use) => isInside(bindingOf(use) ?? owner, [anchor]));
  const runs = runsOf(initial);
  const last = closure || eager ? runs.at(-1) : undefined;
  const indent = file.indentAt(closure && last ? last : anchor);
  const inner = indent + file.style.indent;
  const block = body(file, indent, [
    ...(property?.value === value ? [[`this.${key} = `, moved(file, value, inner), semicolon]] : []),
    ...gather(initial, inner, last),
    `return this.${key}${semicolon}`,
  ]);
  const call = `this.${name}()${semicolon}`;
  if (closure && last) {
    file.replace(last, [`this.${name} = () => `, block, semicolon, eager ? `\n${indent}${call}` : '']);
    const declaration = `private readonly ${name}: () => ${typeOfField(plan)}${semicolon}`;
    if (file.typed && property) file.insert(endOf(property), `\n${file.indentAt(property)}${declaration}`);
    else if (file.typed) insertAbove(anchor, declaration, true);
    return;
  }

  const method: Code = [file.typed ? 'private ' : '', `${name}() `, block];
  if (!maker) return insertAbove(anchor, method, true);
  if (last) supplant(file, last, call);
  else if (eager) file.insert(endOf(maker.body) - 1, [file.style.indent, call, '\n', indent]);
  const emptied =
    !eager &&
    maker.params.length === 0 &&
    maker.body.body.every((statement) => initial.includes(statement)) &&
    file.commentsIn(maker).every((comment) => runs.some((run) => contains(run, comment)));
  if (emptied) file.replace(maker, method);
  else file.insert(endOf(maker), ['\n\n', indent, method]);
}
