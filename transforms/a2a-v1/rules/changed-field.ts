import { lineAt, startOf } from '../../kit/edits.js';
import { defineRule } from '../../kit/rule.js';
import { is, keyOf, MEMBERS, type Node, stringOf, userOf } from '../../kit/syntax.js';
import { comparedWith } from '../model/conditions.js';
import { isWord } from '../model/enums.js';
import { takenIn } from '../model/reads.js';
import { at, EVENTS, OTHER, PARTS, SCHEME_TYPES, type Shape, STATUS_UPDATE, shapeOfKind } from '../model/schema.js';
import { shapesOf } from '../model/shapes.js';

import { untypedUse } from './untyped-use.js';

const SCHEMES = Object.keys(SCHEME_TYPES);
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
  ...Object.fromEntries(
    [
      'type',
      'in',
      'name',
      'scheme',
      'bearerFormat',
      'flows',
      'openIdConnectUrl',
      'oauth2MetadataUrl',
      'description',
    ].map((key) => [key, IN_SCHEME]),
  ),
  code: [['A2AError'], 'it is `toJsonRpcError(error).code`'],
  taskId: [['A2AError'], 'only the message names the task'],
  jsonrpc: [['Message~', 'Task~'], 'a reply has only `result` or `error`'],
  state: [['TaskStatus'], 'it is a number of the enum `TaskState`'],
  role: [['Message'], 'it is a number of the enum `Role`'],
};

/** A test for a word that A2A does not have fails on the SDK's values as it always did. */
function asksForOwnWord(use: Node, key: string | undefined): boolean {
  const user = userOf(use);
  const tests = is(user, 'SwitchStatement') ? user.cases.flatMap(({ test }) => test ?? []) : [comparedWith(use) ?? use];
  const isOwn = (test: Node): boolean =>
    key === 'kind' ? !shapeOfKind(stringOf(test)) : !isWord(test, key === 'role' ? 'Role' : 'TaskState');
  return /^(kind|role|state)$/.test(key ?? '') && tests.every((test) => stringOf(test) !== undefined && isOwn(test));
}

export const changedField = defineRule({
  id: 'a2a-v1/changed-field',
  title: 'A use of a changed field that needs a person',
  why: "The field is destructured, written or read in a way that has no exact counterpart, or on a value that is not always the SDK's.",
  before: 'const { kind, text } = part;',
  after: 'const { content } = part;',
  run(file) {
    const uses: (readonly [use: Node, owner: Node | undefined, key: string | undefined])[] = [
      ...file.find(...MEMBERS).map((member) => [member, member.object, keyOf(member)] as const),
      ...file
        .find('ObjectPattern')
        .flatMap((pattern) => pattern.properties.map((property) => [property, pattern, keyOf(property)] as const)),
      ...file
        .find('BinaryExpression')
        .map((test) => [test, test.right, test.operator === 'in' ? stringOf(test.left) : undefined] as const),
    ];
    const doubted = new Set<number>();
    for (const [use, owner, key] of uses) {
      const [owners, now] = at(CHANGED, key) ?? [];
      const shapes = owners && owner && !takenIn(file).has(use) ? shapesOf(owner) : [];
      if (!shapes.some((shape) => owners?.includes(shape)) || asksForOwnWord(use, key)) continue;
      const line = lineAt(file.text, startOf(use));
      if (!shapes.includes(OTHER)) {
        if (key !== 'state' && key !== 'role')
          file.followUp(use, 'blocker', `\`${key}\` has changed in 1.x: ${now}. Rewrite this use by hand.`);
      } else if (!doubted.has(line)) {
        doubted.add(line);
        const message = `This may be the SDK's value or one of your own, so it was not rewritten. In 1.x \`${key}\` has changed: ${now}.`;
        file.followUp(use, 'blocker', message, untypedUse);
      }
    }
  },
});
