import type * as t from '@babel/types';
import { type Code, endOf, join, startOf } from '../../kit/edits.js';
import { replaceValue } from '../../kit/js/rewrite/expressions.js';
import { lineEndAfter, objectCode, removeItems } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  type FunctionNode,
  is,
  isFunction,
  isRepeatable,
  isWritten,
  type Node,
  parentOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import { freeName, referencesTo } from '../../kit/js/syntax/scope.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { functionOf, soleDeclaration } from '../../kit/js/syntax/statements.js';
import { markHandled } from '../model/field-uses.js';
import { EVENTS, entryOf, PARTS } from '../model/schema.js';
import { shapesOf } from '../model/shapes.js';
import { type Binding, bindingsOf } from '../rewrite/destructured-fields.js';
import { prependStatement } from '../rewrite/edits.js';

const NOUNS: Readonly<Record<string, string>> = {
  Message: 'message',
  Task: 'task',
  Artifact: 'artifact',
  AgentCard: 'card',
  AgentSkill: 'skill',
  A2AError: 'error',
  MessageSendParams: 'request',
  TaskPushNotificationConfig: 'config',
};

/** A name for the whole value that nothing in its scope uses. */
function nameFor(pattern: Node, scope: Node): string {
  const shapes = shapesOf(pattern);
  const [shape = ''] = shapes;
  const noun = PARTS.includes(shape)
    ? 'part'
    : (shapes.length === 1 && entryOf(NOUNS, shape)) || (EVENTS.includes(shape) ? 'event' : 'value');
  const used = new Set(within(scope, 'Identifier').map(({ name }) => name));
  return freeName(noun, (name) => used.has(name));
}

/** The pattern without its type. */
function bracesOf(file: SourceFile, pattern: t.ObjectPattern): { start: number; end: number } {
  const end = pattern.typeAnnotation ? file.text.lastIndexOf('}', startOf(pattern.typeAnnotation)) + 1 : endOf(pattern);
  return { start: startOf(pattern), end };
}

/** A pattern, with the properties that cannot stay in it. */
interface Split {
  readonly pattern: t.ObjectPattern;
  readonly bindings: readonly Binding[];
}

/** Declarations that give each name what it had, from the whole value. */
function declarations({ pattern, bindings }: Split, subject: Code, keyword: string): Code[] {
  const file = fileOf(pattern);
  const { semicolon } = file.style;
  const kept = pattern.properties.filter((property) => !bindings.some((binding) => binding.property === property));
  return [
    ...(kept.length > 0 ? [[`${keyword} `, objectCode(file, kept), ' = ', subject, semicolon]] : []),
    ...bindings.map(({ target, read }) => [`${keyword} `, target, ' = ', read(subject), semicolon]),
  ];
}

/** Gives each name a declaration of its own, after the one that it leaves. */
function inDeclaration(context: RuleContext, split: Split, declarator: t.VariableDeclarator): boolean {
  const { pattern, bindings } = split;
  const [file, statement] = [fileOf(pattern), soleDeclaration(declarator)];
  if (!statement) return false;
  const [holder, { init }] = [parentOf(statement), declarator];
  if (is(holder, 'ForOfStatement')) return inLoop(context, split, holder, statement.kind);
  if (!init || pattern.typeAnnotation || !is(holder, 'BlockStatement', 'Program', 'SwitchCase')) return false;
  const separator = `\n${file.indentAt(statement)}`;
  const addBelow = (lines: Code[]): void =>
    context.edit(file.at(lineEndAfter(file, statement)), [separator, join(lines, separator)]);
  if (!isRepeatable(init)) {
    const name = nameFor(pattern, functionOf(statement) ?? file.program);
    context.edit(pattern, name);
    addBelow(declarations(split, name, statement.kind));
    return true;
  }
  const lines = declarations(split, init, statement.kind).slice(-bindings.length);
  if (bindings.length === pattern.properties.length) context.edit(statement, join(lines, separator));
  else {
    removeItems(context, ...bindings.map(({ property }) => property));
    addBelow(lines);
  }
  return true;
}

function inLoop(context: RuleContext, split: Split, loop: t.ForOfStatement, keyword: string): boolean {
  const { pattern, bindings } = split;
  const name = nameFor(pattern, loop);
  const [only] = bindings;
  // Where a name stands for the whole value, the loop needs no other.
  if (only && pattern.properties.length === 1 && only.read(name) === name) context.edit(pattern, only.target);
  else {
    context.edit(pattern, name);
    prependStatement(context, loop.body, ...declarations(split, name, keyword));
  }
  return true;
}

/** Takes the value whole. A short function reads the field at each use, and any other starts by declaring the names. */
function inParameter(context: RuleContext, split: Split, fn: FunctionNode): boolean {
  const { pattern, bindings } = split;
  const file = fileOf(fn);
  const name = nameFor(pattern, fn);
  const uses = bindings.map(({ target }) => (is(target, 'Identifier') ? referencesTo(target) : []));
  if (uses.flat().some((use) => startOf(use) < startOf(fn.body))) return false;
  context.edit(file.at(bracesOf(file, pattern)), name);
  const isShort =
    !is(fn.body, 'BlockStatement') &&
    bindings.length === pattern.properties.length &&
    bindings.every(({ inlines }) => inlines);
  if (isShort && !uses.flat().some(isWritten)) {
    for (const [index, { read }] of bindings.entries())
      for (const use of uses[index] ?? []) replaceValue(context, use, read(name));
    return true;
  }
  const isAssigned = within(pattern, 'Identifier').some((id) => referencesTo(id).some(isWritten));
  const lines = declarations(split, name, isAssigned ? 'let' : 'const');
  if (is(fn.body, 'BlockStatement')) prependStatement(context, fn.body, ...lines);
  else {
    const outer = `\n${file.indentAt(fn)}`;
    const inner = outer + file.style.indent;
    const arrow = file.text.lastIndexOf('=>', startOf(fn.body)) + 2;
    context.edit(file.at({ start: arrow, end: fn.body.start }), [' {', inner, join(lines, inner), inner, 'return ']);
    context.edit(file.at(endOf(fn.body)), `${file.style.semicolon}${outer}}`);
  }
  return true;
}

export const destructuring = defineRule({
  id: 'a2a-v1/destructuring',
  title: 'Destructured fields that have changed',
  why: "`kind`, `final`, a card's `url` and a part's `text`, `data` and `file` cannot be destructured from a 1.x value: each would be `undefined`. Nor does a default apply to a field that is now empty rather than missing. Each gets a declaration of its own.",
  before: 'const { status, final } = event;',
  after: 'const { status } = event;\nconst final = isFinal(event);',
  run(file, context) {
    for (const pattern of file.find('ObjectPattern')) {
      const bindings = file.commentsIn(pattern).length === 0 ? bindingsOf(pattern) : [];
      const holder = parentOf(pattern);
      const isDone =
        bindings.length > 0 &&
        (isFunction(holder)
          ? inParameter(context, { pattern, bindings }, holder)
          : is(holder, 'VariableDeclarator') && inDeclaration(context, { pattern, bindings }, holder));
      for (const { property } of isDone ? bindings : []) markHandled(property);
    }
  },
});
