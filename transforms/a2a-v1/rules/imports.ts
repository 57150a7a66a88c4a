import { type Home, importsOf } from '../../kit/imports/editor.js';
import { routeComments } from '../../kit/imports/jsdoc.js';
import { namesTakenBy } from '../../kit/imports/picks.js';
import { type Router, routeImports } from '../../kit/imports/route.js';
import { moduleUsesOf, statementsOf } from '../../kit/imports/statements.js';
import { ownerOf } from '../../kit/packages.js';
import { defineRule, type Rule } from '../../kit/rule.js';
import { referencesTo } from '../../kit/scope.js';
import type { SourceFile } from '../../kit/source-file.js';
import { is } from '../../kit/syntax.js';
import { hasClientHelper, helperHome } from '../helpers/helpers.js';
import { at } from '../model/schema.js';
import { CLIENT, ERRORS, SDK, SDK_SPECIFIER, SERVER } from '../targets.js';

export const jsonRpcTypes = defineRule({
  id: 'a2a-v1/jsonrpc-types',
  title: 'JSON-RPC envelope types are gone',
  why: '1.x exports no types for JSON-RPC requests, responses or errors. `SendMessageRequest`, `SendMessageResponse`, `GetTaskRequest`, `CancelTaskRequest` and the push config requests still exist, but name the payload rather than the envelope. The types that say nothing of the payload become helper types; the others need a person.',
  before: "import type { GetTaskRequest } from '@a2a-js/sdk';",
  after: "interface GetTaskCall { jsonrpc: '2.0'; id: number; method: 'tasks/get'; params: { id: string } }",
});

export const customTransport = defineRule({
  id: 'a2a-v1/custom-transport',
  title: 'Transports and extension methods',
  why: '`JsonRpcTransport`, `RestTransport`, `GrpcTransport` and `callExtensionMethod` are gone. A `Transport` of your own needs `protocolName`, `protocolVersion` and `listTasks`, and yields wrapped stream items.',
  before: 'const transport = new JsonRpcTransport({ endpoint });',
  after: 'const transport = await new JsonRpcTransportFactory().create(endpoint, card);',
});

const RENAMED: Readonly<Record<string, string>> = {
  MessageSendParams: 'SendMessageRequest',
  MessageSendConfiguration: 'SendMessageConfiguration',
  TaskQueryParams: 'GetTaskRequest',
  // It has every field of a SubscribeToTaskRequest too, so it serves both uses.
  TaskIdParams: 'CancelTaskRequest',
  GetTaskPushNotificationConfigParams: 'GetTaskPushNotificationConfigRequest',
  ListTaskPushNotificationConfigParams: 'ListTaskPushNotificationConfigsRequest',
  DeleteTaskPushNotificationConfigParams: 'DeleteTaskPushNotificationConfigRequest',
  PushNotificationConfig: 'TaskPushNotificationConfig',
  PushNotificationAuthenticationInfo: 'AuthenticationInfo',
  // A scheme's literal is wrapped now, and only the wrapper fits a card.
  APIKeySecurityScheme: 'SecurityScheme',
  HTTPAuthSecurityScheme: 'SecurityScheme',
  OAuth2SecurityScheme: 'SecurityScheme',
  OpenIdConnectSecurityScheme: 'SecurityScheme',
  MutualTLSSecurityScheme: 'SecurityScheme',
};

/** Early 0.2 releases exported these from the root. */
const SERVER_SIDE =
  /^(AgentExecutor|RequestContext|(Default)?ExecutionEventBus(Manager)?|(Default|A2A)RequestHandler|(InMemory)?TaskStore|ResultManager|JsonRpcTransportHandler)$/;
const PART_TYPES = /^((Text|Data|File)Part|FileWith(Bytes|Uri)|FileBase)$/;
const ENVELOPE = /(Request|Response|Error)$|^JSONRPC/;
const GONE = /^(PartBase|SecuritySchemeBase|MySchema)$/;
const TRANSPORT = /^(JsonRpc|Rest|Grpc)Transport(Options)?$/;

/** The replies of an `A2AClient` live on as helper types. Without one, the same names describe 0.3 JSON on the wire. */
const usesOldClient = ({ project, path }: SourceFile): boolean =>
  project.files.some(
    (other) => ownerOf(project, other.path) === ownerOf(project, path) && /\bA2AClient\b/.test(other.text),
  );

function homeOf(file: SourceFile, specifier: string, name: string): Home | undefined {
  if (specifier === SDK && SERVER_SIDE.test(name)) return { specifier: SERVER, name };
  const isEarly = specifier === SDK && file.project.dependencyOf(file.path, SDK)?.version?.startsWith('0.2');
  if (isEarly && (name === 'A2AClient' || name === 'A2AError'))
    return homeOf(file, name === 'A2AError' ? SERVER : CLIENT, name);
  if (specifier === SDK) {
    const plain = name.replace(/\d$/, '');
    if (PART_TYPES.test(name))
      return file.typed ? { ...helperHome(file, name), typeOnly: true } : { specifier, name: 'Part' };
    if (file.typed && hasClientHelper(name) && (name.startsWith('JSONRPC') || usesOldClient(file)))
      return { ...helperHome(file, name), typeOnly: true };
    const renamed = at(RENAMED, plain) ?? plain;
    return renamed === name ? undefined : { specifier, name: renamed, typeOnly: true };
  }
  if (specifier === SERVER && name === 'A2AError') return { specifier: ERRORS, name };
  if (specifier !== CLIENT) return undefined;
  if (name === 'A2AClient') return { specifier, name: 'Client' };
  if (name === 'A2AClientOptions' && file.typed) return helperHome(file, name);
  return name.endsWith('Error')
    ? { specifier: ERRORS, name: name.replace('AuthenticatedExtendedCard', 'ExtendedAgentCard') }
    : undefined;
}

function removal(specifier: string, name: string): [Rule, string] | undefined {
  if (TRANSPORT.test(name))
    return [
      customTransport,
      `\`${name}\` is no longer exported. Get a transport from its factory's \`create(url, card)\`, or a client from \`ClientFactory\`.`,
    ];
  if (specifier !== SDK || !(ENVELOPE.test(name) || GONE.test(name))) return undefined;
  return [
    jsonRpcTypes,
    `\`${name}\` is gone in 1.x, or names a payload rather than a JSON-RPC envelope. Declare the wire shape yourself, and if it is 0.3 JSON, undo any rewritten reads of its payload.`,
  ];
}

function reportRemoved(file: SourceFile): void {
  const entries = statementsOf(file).flatMap((statement) => statement.entries);
  for (const use of moduleUsesOf(file).filter(({ specifier }) => SDK_SPECIFIER.test(specifier))) {
    for (const { name, node } of namesTakenBy(use) ?? []) {
      const [rule, message] = (!homeOf(file, use.specifier, name) && removal(use.specifier, name)) || [];
      const entry = entries.find((candidate) => candidate.node === node);
      if (!rule || !message) continue;
      if (entry?.id && referencesTo(entry.id).length === 0) importsOf(file).drop(entry);
      else file.followUp(node, 'blocker', message, rule);
    }
  }
}

export const imports = defineRule({
  id: 'a2a-v1/imports',
  title: 'Imports take the 1.x names',
  why: 'Request types are renamed, numbered twins such as `Task1` are gone, and error classes live in `/errors`. `TextPart` and its kin, which 1.x lacks, become helper types that narrow `Part`.',
  before: "import type { MessageSendParams } from '@a2a-js/sdk';\nimport { A2AError } from '@a2a-js/sdk/server';",
  after: "import type { SendMessageRequest } from '@a2a-js/sdk';\nimport { A2AError } from '@a2a-js/sdk/errors';",
  run(file) {
    if (!file.project.mentioning.has(file.path)) return;
    reportRemoved(file);
    const router: Router = {
      specifiers: SDK_SPECIFIER,
      homeOf: (specifier, name) => homeOf(file, specifier, name),
      exportsOf: () => [],
      escapes: (node) =>
        file.followUp(
          node,
          'check',
          'This module is used or exported as a whole, and 1.x renames, reshapes or drops many of its names. Check whatever takes names from it.',
        ),
    };
    const moves = moduleUsesOf(file).some(
      (use) =>
        SDK_SPECIFIER.test(use.specifier) &&
        (is(use.node, 'ExportAllDeclaration') ||
          (namesTakenBy(use)?.some(({ name }) => router.homeOf(use.specifier, name)) ??
            !is(use.node, 'ImportDeclaration'))),
    );
    if (moves) routeImports(file, router);
    else routeComments(file, router);
  },
});
