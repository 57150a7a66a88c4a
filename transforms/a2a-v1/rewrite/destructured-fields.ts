import type * as t from '@babel/types';
import type { Code } from '../../kit/edits.js';
import { is, keyOf, type Node, parentOf } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { helper, helperCall } from '../helpers/modules.js';
import { emptyValueOf } from '../model/empty-values.js';
import { handledIn, holdsOnly } from '../model/field-uses.js';
import { checksUndefined } from '../model/package-config.js';
import { CARD, EVENTS, entryOf, PARTS, REQUIRED_OBJECTS, type Shape, STATUS_UPDATE } from '../model/schema.js';
import { declaredAt, typeAt } from '../model/types.js';
import { ERRORS } from '../targets.js';
import { asOperand, preferredInterface, sdkName } from './edits.js';

// What each property of a destructuring pattern reads from a 1.x value, where it cannot stay in the pattern.

export interface Binding {
  readonly property: t.ObjectProperty;
  /** The name or the inner pattern that gets the value. */
  readonly target: Node;
  /** Its value is one call or member, which can stand at each use of the name. */
  readonly inlines: boolean;
  read(subject: Code): Code;
}

type Reader = (file: SourceFile, subject: Code, pattern: Node) => Code;

const through =
  (name: string): Reader =>
  (file, subject) =>
    helperCall(file, name, subject);

/** Where only a test of `kind` had narrowed the part, a cast keeps the result's type. */
const content =
  (name: string, shape: Shape): Reader =>
  (file, subject, pattern) => {
    const isNarrow = file.typed && typeAt(pattern).shapes.join() === shape;
    const holder = parentOf(pattern);
    const isDeclared = !is(holder, 'VariableDeclarator') || !holder.init || declaredAt(holder.init).shapes.length === 1;
    return [helper(file, name), '(', subject, isNarrow && !isDeclared ? ` as ${helper(file, shape, 'type')}` : '', ')'];
  };

const ofInterface =
  (key: string): Reader =>
  (file, subject) => [subject, '.', preferredInterface(file), `.${key}`];

const READERS: readonly (readonly [key: string, owners: readonly Shape[], read: Reader])[] = [
  ['kind', PARTS, through('partKind')],
  ['kind', EVENTS, through('eventKind')],
  ['text', ['TextPart'], content('textOf', 'TextPart')],
  ['data', ['DataPart'], content('dataOf', 'DataPart')],
  ['file', ['FilePart'], content('fileOf', 'FilePart')],
  ['final', [STATUS_UPDATE], through('isFinal')],
  ['security', [...CARD, 'AgentSkill'], through('securityOf')],
  ['url', CARD, ofInterface('url')],
  ['preferredTransport', CARD, ofInterface('protocolBinding')],
  ['protocolVersion', CARD, ofInterface('protocolVersion')],
  ['code', ['A2AError'], (file, subject) => [sdkName(file, ERRORS, 'toJsonRpcError'), '(', subject, ').code']],
  ['pushNotificationConfig', ['TaskPushNotificationConfig'], (_file, subject) => subject],
];

function bindingOf(pattern: t.ObjectPattern, property: t.ObjectProperty): Binding | undefined {
  const [file, key = '', { value }] = [fileOf(pattern), keyOf(property), property];
  const [target, fallback] = is(value, 'AssignmentPattern') ? [value.left, asOperand(value.right)] : [value];
  const reader = READERS.find(([name, owners]) => name === key && holdsOnly(pattern, owners))?.[2];
  if (reader) {
    const read = (subject: Code): Code => reader(file, subject, pattern);
    if (fallback) return { property, target, inlines: false, read: (subject) => [read(subject), ' ?? ', fallback] };
    return { property, target, inlines: is(target, 'Identifier'), read };
  }
  if (fallback && emptyValueOf(pattern, key) === "''")
    return { property, target, inlines: false, read: (subject) => [subject, `.${key} || `, fallback] };
  const isDoubted =
    is(target, 'ObjectPattern') &&
    !fallback &&
    checksUndefined(file) &&
    holdsOnly(pattern, entryOf(REQUIRED_OBJECTS, key) ?? []);
  return isDoubted ? { property, target, inlines: false, read: (subject) => [subject, `.${key}!`] } : undefined;
}

export function bindingsOf(pattern: t.ObjectPattern): Binding[] {
  const open = pattern.properties
    .filter((property) => is(property, 'ObjectProperty'))
    .filter((property) => !handledIn(fileOf(pattern)).has(property));
  const bindings = open.flatMap((property) => bindingOf(pattern, property) ?? []);
  // A rest would gain the fields that are taken out of the pattern, unless they are gone.
  const hasRest = pattern.properties.some((property) => is(property, 'RestElement'));
  return hasRest ? bindings.filter(({ property }) => /^(kind|final|code)$/.test(keyOf(property) ?? '')) : bindings;
}
