import type * as t from '@babel/types';
import { type Code, endOf, join, startOf } from '../../kit/edits.js';
import { lineEndAfter, removeItems } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { referencesTo } from '../../kit/scope.js';
import type { SourceFile } from '../../kit/source-file.js';
import {
  closest,
  FUNCTIONS,
  type FunctionNode,
  is,
  isFunction,
  isRepeatable,
  isWritten,
  type Node,
  parentOf,
  within,
} from '../../kit/syntax.js';
import { take } from '../model/reads.js';
import { at, EVENTS, PARTS } from '../model/schema.js';
import { shapesOf } from '../model/shapes.js';
import { prependStatement, replaceValue } from '../rewrite.js';
import { type Binding, bindingsOf } from './bindings.js';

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
    : (shapes.length === 1 && at(NOUNS, shape)) || (EVENTS.includes(shape) ? 'event' : 'value');
  const used = new Set(within(scope, 'Identifier').map(({ name }) => name));
  let name = noun;
  for (let count = 2; used.has(name); count++) name = `${noun}${count}`;
  return name;
}

/** The pattern without its type. */
function bracesOf(file: SourceFile, pattern: t.ObjectPattern): { start: number; end: number } {
  const end = pattern.typeAnnotation ? file.text.lastIndexOf('}', startOf(pattern.typeAnnotation)) + 1 : endOf(pattern);
  return { start: startOf(pattern), end };
}

/** Declarations that give each name what it had, from the whole value. */
function declarations(
  file: SourceFile,
  pattern: t.ObjectPattern,
  bindings: readonly Binding[],
  subject: Code,
  keyword: string,
): Code[] {
  const { pad, semicolon } = file.style;
  const kept = pattern.properties.filter((property) => !bindings.some((binding) => binding.property === property));
  return [
    ...(kept.length > 0 ? [[`${keyword} {${pad}`, join(kept, ', '), `${pad}} = `, subject, semicolon]] : []),
    ...bindings.map(({ target, read }) => [`${keyword} `, target, ' = ', read(subject), semicolon]),
  ];
}

/** Gives each name a declaration of its own, after the one that it leaves. */
function inDeclaration(
  file: SourceFile,
  pattern: t.ObjectPattern,
  bindings: readonly Binding[],
  declarator: t.VariableDeclarator,
): boolean {
  const statement = parentOf(declarator);
  if (!is(statement, 'VariableDeclaration') || statement.declarations.length > 1) return false;
  const [holder, { init }] = [parentOf(statement), declarator];
  if (is(holder, 'ForOfStatement')) return inLoop(file, pattern, bindings, holder, statement.kind);
  if (!init || pattern.typeAnnotation || !is(holder, 'BlockStatement', 'Program', 'SwitchCase')) return false;
  const separator = `\n${file.indentAt(statement)}`;
  if (!isRepeatable(init)) {
    const name = nameFor(pattern, closest(statement, ...FUNCTIONS) ?? file.program);
    file.replace(pattern, name);
    file.insert(lineEndAfter(file, statement), [
      separator,
      join(declarations(file, pattern, bindings, name, statement.kind), separator),
    ]);
    return true;
  }
  const lines = declarations(file, pattern, bindings, init, statement.kind).slice(-bindings.length);
  if (bindings.length === pattern.properties.length) file.replace(statement, join(lines, separator));
  else {
    removeItems(...bindings.map(({ property }) => property));
    file.insert(lineEndAfter(file, statement), [separator, join(lines, separator)]);
  }
  return true;
}

function inLoop(
  file: SourceFile,
  pattern: t.ObjectPattern,
  bindings: readonly Binding[],
  loop: t.ForOfStatement,
  keyword: string,
): boolean {
  const name = nameFor(pattern, loop);
  const [only] = bindings;
  // Where a name stands for the whole value, the loop needs no other.
  if (only && pattern.properties.length === 1 && only.read(name) === name) file.replace(pattern, only.target);
  else {
    file.replace(pattern, name);
    prependStatement(loop.body, ...declarations(file, pattern, bindings, name, keyword));
  }
  return true;
}

/** Takes the value whole. A short function reads the field at each use, and any other starts by declaring the names. */
function inParameter(
  file: SourceFile,
  pattern: t.ObjectPattern,
  bindings: readonly Binding[],
  fn: FunctionNode,
): boolean {
  const name = nameFor(pattern, fn);
  const uses = bindings.map(({ target }) => (is(target, 'Identifier') ? referencesTo(target) : []));
  if (uses.flat().some((use) => startOf(use) < startOf(fn.body))) return false;
  file.replace(bracesOf(file, pattern), name);
  const isShort =
    !is(fn.body, 'BlockStatement') &&
    bindings.length === pattern.properties.length &&
    bindings.every(({ inlines }) => inlines);
  if (isShort && !uses.flat().some(isWritten)) {
    for (const [index, { read }] of bindings.entries())
      for (const use of uses[index] ?? []) replaceValue(use, read(name));
    return true;
  }
  const isAssigned = within(pattern, 'Identifier').some((id) => referencesTo(id).some(isWritten));
  const lines = declarations(file, pattern, bindings, name, isAssigned ? 'let' : 'const');
  if (is(fn.body, 'BlockStatement')) prependStatement(fn.body, ...lines);
  else {
    const outer = `\n${file.indentAt(fn)}`;
    const inner = outer + file.style.indent;
    const arrow = file.text.lastIndexOf('=>', startOf(fn.body)) + 2;
    file.replace({ start: arrow, end: fn.body.start }, [' {', inner, join(lines, inner), inner, 'return ']);
    file.insert(endOf(fn.body), `${file.style.semicolon}${outer}}`);
  }
  return true;
}

export const destructuring = defineRule({
  id: 'a2a-v1/destructuring',
  title: 'Destructured fields that have changed',
  why: "`kind`, `final`, a card's `url` and a part's `text`, `data` and `file` cannot be destructured from a 1.x value: each would be `undefined`. Nor does a default apply to a field that is now empty rather than missing. Each gets a declaration of its own.",
  before: 'const { status, final } = event;',
  after: 'const { status } = event;\nconst final = isFinal(event);',
  run(file) {
    for (const pattern of file.find('ObjectPattern')) {
      const bindings = file.commentsIn(pattern).length === 0 ? bindingsOf(pattern) : [];
      const holder = parentOf(pattern);
      const isDone =
        bindings.length > 0 &&
        (isFunction(holder)
          ? inParameter(file, pattern, bindings, holder)
          : is(holder, 'VariableDeclarator') && inDeclaration(file, pattern, bindings, holder));
      for (const { property } of isDone ? bindings : []) take(property);
    }
  },
});
