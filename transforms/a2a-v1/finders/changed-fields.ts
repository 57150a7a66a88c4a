import { keyOf, type Node, stringOf } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { testedAgainst } from '../model/conditions.js';
import { isWord } from '../model/enums.js';
import { handledIn } from '../model/field-uses.js';
import { EVENTS, entryOf, OTHER, PARTS, type Shape, STATUS_UPDATE, shapeOfKind } from '../model/schema.js';
import { shapesOf } from '../model/shapes.js';
import { keyAskedBy } from '../model/syntax.js';

/** The fields that 1.x drops or reshapes, with the shapes that had them. */
const CHANGED: Readonly<Record<string, readonly Shape[]>> = {
  kind: [...PARTS, ...EVENTS],
  text: ['TextPart'],
  data: ['DataPart'],
  file: ['FilePart'],
  final: [STATUS_UPDATE],
  state: ['TaskStatus'],
  role: ['Message'],
  blocking: ['MessageSendConfiguration'],
  pushNotificationConfig: ['MessageSendConfiguration'],
  stateTransitionHistory: ['AgentCapabilities'],
  ...Object.fromEntries(
    [
      'url',
      'preferredTransport',
      'additionalInterfaces',
      'protocolVersion',
      'supportsAuthenticatedExtendedCard',
      'security',
      'securitySchemes',
    ].map((key) => [key, ['AgentCard', 'AgentSkill']]),
  ),
};

/** A test for a word that A2A does not have fails on the SDK's values as it always did. */
function asksForOwnWord(use: Node, key: string | undefined): boolean {
  const tests = testedAgainst(use);
  const isOwn = (test: Node): boolean =>
    key === 'kind' ? !shapeOfKind(stringOf(test)) : !isWord(test, key === 'role' ? 'Role' : 'TaskState');
  return /^(kind|role|state)$/.test(key ?? '') && tests.every((test) => stringOf(test) !== undefined && isOwn(test));
}

interface ChangedFieldUse {
  readonly use: Node;
  readonly key: string | undefined;
}

/** The uses of changed fields that no rule has rewritten so far. */
export function changedFieldUsesIn(file: SourceFile): ChangedFieldUse[] {
  const uses: (readonly [use: Node, owner: Node | undefined, key: string | undefined])[] = [
    ...file.members.map((member) => [member, member.object, keyOf(member)] as const),
    ...file
      .find('ObjectPattern')
      .flatMap((pattern) => pattern.properties.map((property) => [property, pattern, keyOf(property)] as const)),
    ...file.find('BinaryExpression').map((test) => [test, test.right, keyAskedBy(test)] as const),
  ];
  return uses.flatMap(([use, owner, key]) => {
    const owners = entryOf(CHANGED, key);
    const shapes = owners && owner && !handledIn(file).has(use) ? shapesOf(owner) : [];
    const isChanged = shapes.some((shape) => owners?.includes(shape)) && !asksForOwnWord(use, key);
    // The rules for enums convert these wherever the value is surely the SDK's.
    const isConverted = (key === 'state' || key === 'role') && !shapes.includes(OTHER);
    return isChanged && !isConverted ? { use, key } : [];
  });
}
