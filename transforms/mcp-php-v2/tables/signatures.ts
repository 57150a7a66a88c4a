import {
  AUTH_CALLBACK_RESULT,
  BUILT_IN_AUTH_CALLBACKS,
  CLIENT,
  CLIENT_SESSION,
  ELICITATION_CONTEXT,
  MCP_SERVER,
  OAUTH_CLIENT,
  SAMPLING_CONTEXT,
  SERVER_EXCEPTION,
  SERVER_SESSION,
  TASK_CANCEL_RESULT,
  TASK_MANAGER,
} from '../sdk.js';

/** How a method of 2.0 differs from that of some 1.x release, in a way that an override must follow. */
export interface ChangedSignature {
  readonly owner: string;
  readonly method: string;
  /** The position, from 0, of the first parameter that is new or has another type, and the parameters from there on. */
  readonly from?: number;
  readonly parameters?: readonly string[];
  readonly returns?: string;
}

const changed = (owner: string, method: string, from: number, ...parameters: string[]): ChangedSignature => ({
  owner,
  method,
  from,
  parameters,
});
const [TITLE, ICONS, INPUT_KEY] = ['?string $title = null', '?array $icons = null', '?string $inputKey = null'];
const WIRE_VERSION = '?string $modernWireVersion = null';

export const CHANGED_SIGNATURES: readonly ChangedSignature[] = [
  changed(CLIENT, 'connect', 4, "string $protocolMode = 'auto'", '?float $probeTimeout = null'),
  changed(CLIENT, 'resumeHttpSession', 7, WIRE_VERSION),
  changed(CLIENT_SESSION, 'createRestored', 7, WIRE_VERSION),
  changed(CLIENT_SESSION, 'sendProgressNotification', 3, '?string $message = null'),
  ...['listTools', 'listPrompts', 'listResources'].map((method) =>
    changed(CLIENT_SESSION, method, 0, '?string $cursor = null'),
  ),
  ...[CLIENT, CLIENT_SESSION].map((owner) => changed(owner, 'onElicit', 2, 'bool $supportsUrlMode = false')),
  { owner: CLIENT_SESSION, method: 'cancelTask', returns: TASK_CANCEL_RESULT },
  ...[CLIENT_SESSION, SERVER_SESSION].flatMap((owner) =>
    ['sendRequest', 'waitForResponse'].map((method) => ({ owner, method, returns: 'Mcp\\Types\\Result' })),
  ),
  changed(OAUTH_CLIENT, 'exchangeCodeForTokens', 2, '?string $iss = null'),
  ...BUILT_IN_AUTH_CALLBACKS.map((owner) => ({ owner, method: 'authorize', returns: AUTH_CALLBACK_RESULT })),
  changed(
    MCP_SERVER,
    'tool',
    3,
    TITLE,
    ICONS,
    '?array $outputSchema = null',
    '?array $inputSchema = null',
    'string $taskSupport = TaskSupport::FORBIDDEN',
    'array|ToolAnnotations|null $annotations = null',
    'string $taskInputMode = TaskInputMode::IN_TASK',
  ),
  changed(MCP_SERVER, 'prompt', 3, TITLE, ICONS),
  changed(MCP_SERVER, 'resource', 5, TITLE, ICONS, '?int $size = null'),
  changed(MCP_SERVER, 'enableTasks', 1, '?int $defaultTtlMs = null', '?int $defaultPollIntervalMs = null'),
  changed(
    MCP_SERVER,
    'matchNamedParameters',
    2,
    '?ElicitationContext $elicitContext = null',
    '?ProgressContext $progressContext = null',
    '?SamplingContext $samplingContext = null',
    '?InputContext $inputContext = null',
    '?TaskContext $taskContext = null',
  ),
  changed(
    SERVER_SESSION,
    'sendElicitationRequest',
    3,
    '?string $elicitationId = null',
    '?Meta $_meta = null',
    '?TaskRequestParams $task = null',
  ),
  changed(SERVER_EXCEPTION, 'unknownResource', 1, 'bool $modernErrorCode = false'),
  changed(ELICITATION_CONTEXT, 'form', 3, INPUT_KEY),
  changed(ELICITATION_CONTEXT, 'url', 4, INPUT_KEY),
  changed(SAMPLING_CONTEXT, 'createMessage', 11, INPUT_KEY),
  changed(TASK_MANAGER, 'createTask', 2, '?string $toolName = null', '?array $toolArguments = null'),
];
