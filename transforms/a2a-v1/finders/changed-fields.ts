import { keyOf, type Node, stringOf } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { testedAgainst } from '../model/conditions.js';
import { isWord } from '../model/enums.js';
import { handledIn } from '../model/field-uses.js';
import {
  EVENTS,
  entryOf,
  OTHER,
  PARTS,
  SCHEME_FIELDS,
  SCHEMES,
  type Shape,
  STATUS_UPDATE,
  shapeOfKind,
} from '../model/schema.js';
import { shapesOf } from '../model/shapes.js';
import { keyAskedBy } from '../model/syntax.js';

const IN_SCHEME: Change = [SCHEMES, 'a scheme is `{ scheme: { $case, value } }`'];

const IN_INTERFACES: Change = [['AgentCard'], 'a card lists `supportedInterfaces`'];

const PUSH_REQUESTS = ['Get', 'List', 'Delete'].map((verb) => `${verb}TaskPushNotificationConfigParams`);

type Change = readonly [owners: readonly Shape[], now: string];

/** The fields that 1.x drops or reshapes, with what it has instead. */
const CHANGED: Readonly<Record<string, Change>> = {
  kind: [[...PARTS, ...EVENTS], 'a part has `content.$case`, and events are told apart by their fields'],
  text: [['TextPart'], 'it is `content.value` when `content.$case` is `text`'],
  data: [
    ['DataPart', 'A2AError'],
    'a part has it in `content.value`, and an error only if it is a `JsonRpcTransportError`',
  ],
  file: [['FilePart'], 'a part has `filename`, `mediaType` and `content`, whose `$case` is `raw` or `url`'],
  final: [[STATUS_UPDATE], 'the state says whether a stream ends'],
  blocking: [['MessageSendConfiguration'], 'its opposite is `returnImmediately`'],
  pushNotificationConfig: [
    ['TaskPushNotificationConfig', 'MessageSendConfiguration'],
    "a config is flat, and a request's is `taskPushNotificationConfig`",
  ],
  pushNotificationConfigId: [PUSH_REQUESTS, 'it is `id`'],
  id: [PUSH_REQUESTS, "the task's is `taskId`"],
  schemes: [['PushNotificationAuthenticationInfo'], 'there is a single `scheme`'],
  url: IN_INTERFACES,
  preferredTransport: IN_INTERFACES,
  additionalInterfaces: IN_INTERFACES,
  protocolVersion: IN_INTERFACES,
  transport: [['AgentInterface'], 'it is `protocolBinding`'],
  supportsAuthenticatedExtendedCard: [['AgentCard'], 'it is `capabilities.extendedAgentCard`'],
  stateTransitionHistory: [['AgentCapabilities'], 'nothing takes its place'],
  security: [['AgentCard', 'AgentSkill'], 'it is `securityRequirements`, a list of `{ schemes: { name: { list } } }`'],
  ...Object.fromEntries(['type', ...SCHEME_FIELDS].map((key) => [key, IN_SCHEME])),
  code: [['A2AError'], 'it is `toJsonRpcError(error).code`'],
  taskId: [['A2AError'], 'only the message names the task'],
  jsonrpc: [['Message~', 'Task~'], 'a reply has only `result` or `error`'],
  state: [['TaskStatus'], 'it is a number of the enum `TaskState`'],
  role: [['Message'], 'it is a number of the enum `Role`'],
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
  /** What 1.x has instead. */
  readonly now: string | undefined;
  /** The value may also be one of the repository's own. */
  readonly mayBeOwn: boolean;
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
    const [owners, now] = entryOf(CHANGED, key) ?? [];
    const shapes = owners && owner && !handledIn(file).has(use) ? shapesOf(owner) : [];
    const isChanged = shapes.some((shape) => owners?.includes(shape)) && !asksForOwnWord(use, key);
    return isChanged ? { use, key, now, mayBeOwn: shapes.includes(OTHER) } : [];
  });
}
