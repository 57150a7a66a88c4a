import type * as t from '@babel/types';
import { type Code, join } from '../../kit/edits.js';
import { lineEndAfter, removeItems } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { referencesTo } from '../../kit/scope.js';
import type { SourceFile } from '../../kit/source-file.js';
import { is, isFunction, isNamed, isRepeatable, isWritten, keyOf, parentOf, within } from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { holdsOnly, take, takenIn } from '../model/reads.js';
import { EVENTS, PARTS, STATUS_UPDATE } from '../model/schema.js';
import { replaceValue } from '../rewrite.js';

/** The helper that reads each field that is gone. Those marked `narrows` would lose what the compiler knew. */
const READERS = [
  { key: 'kind', shapes: PARTS, name: 'partKind', narrows: true },
  { key: 'kind', shapes: EVENTS, name: 'eventKind', narrows: true },
  { key: 'text', shapes: ['TextPart'], name: 'textOf', narrows: true },
  { key: 'data', shapes: ['DataPart'], name: 'dataOf', narrows: true },
  { key: 'file', shapes: ['FilePart'], name: 'fileOf', narrows: true },
  { key: 'final', shapes: [STATUS_UPDATE], name: 'isFinal', narrows: false },
  { key: 'security', shapes: ['AgentCard', 'AgentSkill'], name: 'securityOf', narrows: false },
];

interface Binding {
  readonly property: t.ObjectProperty;
  readonly id: t.Identifier;
  readonly reader: string;
}

function bindingsOf(file: SourceFile, pattern: t.ObjectPattern): Binding[] {
  return pattern.properties.flatMap((property) => {
    if (!is(property, 'ObjectProperty') || !is(property.value, 'Identifier') || takenIn(file).has(property)) return [];
    const reader = READERS.find(
      ({ key, shapes, narrows }) => key === keyOf(property) && !(narrows && file.typed) && holdsOnly(pattern, shapes),
    );
    return reader ? [{ property, id: property.value, reader: reader.name }] : [];
  });
}

/** Gives each name a declaration of its own, after the one that it leaves. */
function inDeclaration(file: SourceFile, pattern: t.ObjectPattern, bindings: readonly Binding[]): void {
  const declarator = parentOf(pattern);
  const statement = declarator && parentOf(declarator);
  if (!is(declarator, 'VariableDeclarator') || !is(statement, 'VariableDeclaration')) return;
  const { init } = declarator;
  if (
    !init ||
    !isRepeatable(init) ||
    statement.declarations.length > 1 ||
    !is(parentOf(statement), 'BlockStatement', 'Program', 'SwitchCase')
  )
    return;
  if (file.commentsIn(pattern).length > 0) return;
  const lines = bindings.map(({ property, id, reader }): Code => {
    take(property);
    return [`${statement.kind} ${id.name} = ${helper(file, reader)}(`, init, `)${file.style.semicolon}`];
  });
  const separator = `\n${file.indentAt(statement)}`;
  if (bindings.length === pattern.properties.length) return file.replace(statement, join(lines, separator));
  removeItems(...bindings.map(({ property }) => property));
  file.insert(lineEndAfter(file, statement), [separator, join(lines, separator)]);
}

/** Takes the value whole, and reads the field at each use. */
function inParameter(file: SourceFile, pattern: t.ObjectPattern, bindings: readonly Binding[]): void {
  const name = holdsOnly(pattern, PARTS) ? 'part' : holdsOnly(pattern, EVENTS) ? 'event' : 'card';
  const fn = parentOf(pattern);
  const isFree = isFunction(fn) && !within(fn, 'Identifier').some((id) => isNamed(id, name));
  if (
    !isFree ||
    pattern.typeAnnotation ||
    bindings.length < pattern.properties.length ||
    file.commentsIn(pattern).length > 0
  )
    return;
  if (bindings.some(({ id }) => referencesTo(id).some(isWritten))) return;
  file.replace(pattern, name);
  for (const { property, id, reader } of bindings) {
    take(property);
    for (const use of referencesTo(id)) replaceValue(use, `${helper(file, reader)}(${name})`);
  }
}

export const destructuring = defineRule({
  id: 'a2a-v1/destructuring',
  title: 'Destructured fields that are gone',
  why: "`kind`, `final` and a part's `text`, `data` and `file` cannot be destructured from a 1.x value: each would be `undefined`. A helper reads them instead.",
  before: 'const { status, final } = event;',
  after: 'const { status } = event;\nconst final = isFinal(event);',
  run(file) {
    for (const pattern of file.find('ObjectPattern')) {
      const bindings = bindingsOf(file, pattern);
      if (bindings.length > 0) (isFunction(parentOf(pattern)) ? inParameter : inDeclaration)(file, pattern, bindings);
    }
  },
});
