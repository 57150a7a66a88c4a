import { ownerOf } from '../../kit/js/project/packages.js';
import type { Home } from '../../kit/js/rewrite/imports/editor.js';
import { namesTakenBy } from '../../kit/js/rewrite/imports/picks.js';
import { type Entry, moduleUsesOf, statementsOf } from '../../kit/js/rewrite/imports/statements.js';
import type { Node } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { helperHome } from '../helpers/modules.js';
import { templateExporting } from '../helpers/templates.js';
import { entryOf } from '../model/schema.js';
import { CLIENT, ERRORS, SDK, SDK_SPECIFIER, SERVER } from '../targets.js';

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

export function homeOf(file: SourceFile, specifier: string, name: string): Home | undefined {
  if (specifier === SDK && SERVER_SIDE.test(name)) return { specifier: SERVER, name };
  const isEarly = specifier === SDK && file.project.dependencyOf(file.path, SDK)?.version?.startsWith('0.2');
  if (isEarly && (name === 'A2AClient' || name === 'A2AError'))
    return homeOf(file, name === 'A2AError' ? SERVER : CLIENT, name);
  if (specifier === SDK) {
    const plain = name.replace(/\d$/, '');
    if (PART_TYPES.test(name))
      return file.typed ? { ...helperHome(file, name), typeOnly: true } : { specifier, name: 'Part' };
    const isReplyType = templateExporting(file.project, name)?.stem === 'a2a-client-helpers';
    if (file.typed && isReplyType && (name.startsWith('JSONRPC') || usesOldClient(file)))
      return { ...helperHome(file, name), typeOnly: true };
    const renamed = entryOf(RENAMED, plain) ?? plain;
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

interface RemovedImport {
  readonly name: string;
  readonly node: Node;
  readonly isTransport: boolean;
  /** Its place in an import statement, if nothing uses it. */
  readonly unused: Entry | undefined;
}

/** The names that a file takes from the SDK and that have no home in 1.x. */
export function removedImportsIn(file: SourceFile): RemovedImport[] {
  const entries = statementsOf(file).flatMap((statement) => statement.entries);
  const uses = moduleUsesOf(file).filter(({ specifier }) => SDK_SPECIFIER.test(specifier));
  return uses.flatMap((use) =>
    (namesTakenBy(use) ?? []).flatMap(({ name, node }) => {
      const isTransport = TRANSPORT.test(name);
      const isGone = isTransport || (use.specifier === SDK && (ENVELOPE.test(name) || GONE.test(name)));
      if (homeOf(file, use.specifier, name) || !isGone) return [];
      const entry = entries.find((candidate) => candidate.node === node);
      return { name, node, isTransport, unused: entry?.id && referencesTo(entry.id).length === 0 ? entry : undefined };
    }),
  );
}
