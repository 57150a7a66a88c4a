import type * as t from '@babel/types';
import { type Code, contains, endOf, startOf } from '../../kit/edits.js';
import { constructorOf } from '../../kit/js/analysis/flow/members.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { annotationOf, is, isCall, keyOf, type Node, unwrap, within } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { awaits, isInside } from '../../kit/js/syntax/statements.js';
import { bindingOf } from '../../kit/js/syntax/variables.js';
import { blockCode, insertAbove, movedCode, moveStatements, replaceMoved, runsOf } from '../rewrite/move.js';
import { outerNamesIn } from '../syntax/bindings.js';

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

export function printField(context: RuleContext, plan: FieldPlan, indent: string): Code {
  const { owner, key, property, value, initial, nearby } = plan;
  const file = fileOf(owner);
  const { semicolon } = file.style;
  const taken = new Set([...owner.body.body, ...within(owner, 'MemberExpression')].map(keyOf));
  let name = ['createServer', 'buildServer'].find((choice) => !taken.has(choice)) ?? 'createMcpServer';
  while (taken.has(name)) name += 'Anew';

  const hasBuilder = property?.value === value || initial.length > 0;
  if (hasBuilder) {
    makeFieldAssignable(context, plan);
    writeBuilder(context, plan, name);
  }
  if (nearby.length === 0) return `() => this.${name}()`;
  const lines = [
    ...(hasBuilder ? [`this.${name}()${semicolon}`] : []),
    ...moveStatements(context, nearby, indent + file.style.indent),
    `return this.${key}${semicolon}`,
  ];
  return [awaits(nearby) ? 'async ' : '', '() => ', blockCode(file, indent, lines)];
}

function typeOfField({ owner, property, value }: FieldPlan): string {
  const file = fileOf(owner);
  const [annotation, made] = [property && annotationOf(property), unwrap(value)];
  if (annotation && !is(annotation, 'TSUnionType')) return file.textOf(annotation);
  const callee = file.textOf(isCall(made) ? made.callee : made);
  return is(made, 'NewExpression') ? callee : `ReturnType<typeof ${callee}>`;
}

/** The field is now filled by a method, and more than once. */
function makeFieldAssignable(context: RuleContext, plan: FieldPlan): void {
  const { property } = plan;
  if (!property) return;
  const file = fileOf(property);
  const readonly = /\breadonly\s+/.exec(file.text.slice(startOf(property), startOf(property.key)));
  const at = startOf(property) + (readonly?.index ?? 0);
  if (readonly) context.edit(file.at({ start: at, end: at + readonly[0].length }), '');
  if (property.value === plan.value) {
    const type = file.typed && !property.typeAnnotation ? `: ${typeOfField(plan)}` : '';
    context.edit(file.at({ start: endOf(property.typeAnnotation ?? property.key), end: endOf(plan.value) }), type);
  }
  if (file.typed && !property.optional && !property.definite) context.edit(file.at(endOf(property.key)), '!');
}

function writeBuilder(context: RuleContext, plan: FieldPlan, name: string): void {
  const { owner, key, property, value, initial, eager } = plan;
  const file = fileOf(owner);
  const { semicolon } = file.style;
  const maker = constructorOf(owner);
  const anchor = maker ?? owner.body.body.find((member) => is(member, 'ClassMethod')) ?? owner;
  // Statements that read the constructor's parameters can only become a function inside it.
  const closure = outerNamesIn(initial).some((use) => isInside(bindingOf(use) ?? owner, [anchor]));
  const runs = runsOf(initial);
  const last = closure || eager ? runs.at(-1) : undefined;
  const indent = file.indentAt(closure && last ? last : anchor);
  const inner = indent + file.style.indent;
  const block = blockCode(file, indent, [
    ...(property?.value === value ? [[`this.${key} = `, movedCode(context, file, value, inner), semicolon]] : []),
    ...moveStatements(context, initial, inner, last),
    `return this.${key}${semicolon}`,
  ]);
  const call = `this.${name}()${semicolon}`;
  if (closure && last) {
    context.edit(file.at(last), [`this.${name} = () => `, block, semicolon, eager ? `\n${indent}${call}` : '']);
    const declaration = `private readonly ${name}: () => ${typeOfField(plan)}${semicolon}`;
    if (file.typed && property) context.edit(file.at(endOf(property)), `\n${file.indentAt(property)}${declaration}`);
    else if (file.typed) insertAbove(context, anchor, declaration, true);
    return;
  }

  const method: Code = [file.typed ? 'private ' : '', `${name}() `, block];
  if (!maker) return insertAbove(context, anchor, method, true);
  if (last) replaceMoved(context, file, last, call);
  else if (eager) context.edit(file.at(endOf(maker.body) - 1), [file.style.indent, call, '\n', indent]);
  const emptied =
    !eager &&
    maker.params.length === 0 &&
    maker.body.body.every((statement) => initial.includes(statement)) &&
    file.commentsIn(maker).every((comment) => runs.some((run) => contains(run, comment)));
  if (emptied) context.edit(maker, method);
  else context.edit(file.at(endOf(maker)), ['\n\n', indent, method]);
}
