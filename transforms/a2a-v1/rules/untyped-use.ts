import { defineRule } from '../../kit/rule.js';
import { followUp } from '../../kit/source-file.js';
import { calleeName, keyOf, MEMBERS, type Node, stringOf, valueAt } from '../../kit/syntax.js';
import { type Gap, gapsIn } from '../model/claims.js';
import { comparedWith } from '../model/conditions.js';
import { takenIn } from '../model/reads.js';
import { at, EVENTS, OTHER, PARTS, SCHEME_TYPES, type Shape, STATUS_UPDATE } from '../model/schema.js';
import { claimOf, shapesOf } from '../model/shapes.js';
import { expectedAt, typeAt } from '../model/types.js';
import { SDK_SPECIFIER } from '../targets.js';
import { agentCard } from './agent-card.js';

const CAUSES: Readonly<Record<Gap, string>> = {
  any: 'This reaches the SDK through `any` or a cast, so it was not rewritten',
  'own-type': 'This reaches the SDK under a type of your own, so it was not rewritten',
  outside: 'This comes from outside the code and goes to the SDK as it is',
  untraced: 'It could not be seen where this comes from before it reaches the SDK',
};

const UPDATE_KINDS = /^(status|artifact)-update$/;

export const untypedUse = defineRule({
  id: 'a2a-v1/untyped-use',
  title: 'Values whose type is hidden',
  why: "A value that passes through `any`, a cast or a look-alike type cannot be proved to be the SDK's, so it is not rewritten. A 0.3 shape handed to 1.x raises no error: parts arrive empty and states unrecognised.",
  before: 'await client.sendMessage(JSON.parse(text));',
  after: 'await client.sendMessage(SendMessageRequest.fromJSON(JSON.parse(text))); // if the text is 1.0 JSON',
  runOnProject(project) {
    for (const [node, { gap, shape }] of gapsIn(project)) {
      const severity = gap === 'untraced' ? 'check' : 'blocker';
      if (shape === 'AgentCard')
        followUp(
          node,
          severity,
          `${CAUSES[gap]}. A 0.3 card needs \`parseLegacyAgentCard\` from \`@a2a-js/sdk/compat/v0_3/client\`; if this agent serves it, add each interface with \`protocolVersion: '1.0'\` too.`,
          agentCard,
        );
      else
        followUp(
          node,
          severity,
          `${CAUSES[gap]}. Make sure that it has the 1.x shape: old parts arrive empty, and old states and roles unrecognised.`,
        );
    }
  },
  run(file) {
    // In a file that uses the SDK, these words on a value of no known type are most likely about its events.
    if (!file.project.mentioning.has(file.path)) return;
    for (const literal of file.find('ObjectExpression')) {
      const isEvent = UPDATE_KINDS.test(stringOf(valueAt(literal, 'kind')) ?? '');
      if (isEvent && !claimOf(literal) && expectedAt(literal).own.length === 0)
        file.followUp(
          literal,
          'check',
          'This looks like a 0.3 event, but was not seen to reach the SDK. If it does, or is compared with one that did, give it the 1.x shape.',
        );
    }
    for (const read of file
      .find(...MEMBERS)
      .filter((member) => keyOf(member) === 'kind' && !takenIn(file).has(member))) {
      const { loose, unresolved } = typeAt(read.object);
      if (
        UPDATE_KINDS.test(stringOf(comparedWith(read)) ?? '') &&
        (loose || unresolved) &&
        shapesOf(read.object).length === 0
      )
        file.followUp(
          read,
          'check',
          'This value has no known type. If it comes from the SDK, it has no `kind` any more and this test is never true.',
        );
    }
  },
});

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
    for (const [use, owner, key] of uses) {
      const [owners, now] = at(CHANGED, key) ?? [];
      const shapes = owners && owner && !takenIn(file).has(use) ? shapesOf(owner) : [];
      if (!shapes.some((shape) => owners?.includes(shape))) continue;
      if (shapes.includes(OTHER))
        file.followUp(
          use,
          'blocker',
          `This may be the SDK's value or one of your own, so it was not rewritten. In 1.x \`${key}\` has changed: ${now}.`,
          untypedUse,
        );
      else if (key !== 'state' && key !== 'role')
        file.followUp(use, 'blocker', `\`${key}\` has changed in 1.x: ${now}. Rewrite this use by hand.`);
    }
  },
});

export const moduleMock = defineRule({
  id: 'a2a-v1/module-mock',
  title: 'Tests that mock the SDK',
  why: 'A mock stands in for 0.3. The migrated code imports other names from it, passes wrapped events to it, and expects 1.x values back.',
  before: "vi.mock('@a2a-js/sdk/client', () => ({ A2AClient: FakeClient }));",
  after: "vi.mock('@a2a-js/sdk/client', async (original) => ({ ...(await original()), ClientFactory: FakeFactory }));",
  run(file) {
    for (const call of file.find('CallExpression')) {
      if (
        /^(mock|doMock|unstable_mockModule|module)$/.test(calleeName(call) ?? '') &&
        SDK_SPECIFIER.test(stringOf(call.arguments[0]) ?? '')
      )
        file.followUp(
          call,
          'blocker',
          'This mock stands in for 0.3. Give it the names that the migrated code imports, and have it take and return 1.x values.',
        );
    }
  },
});
