// The 0.3 data model, as far as values are followed through it. A shape is the name of a 0.3 type. `X[]` is an array,
// a record or a stream of X.

export type Shape = string;

/** Stands beside SDK shapes for a value that may also be the repository's own. */
export const OTHER = 'Other';

export const PARTS = ['TextPart', 'FilePart', 'DataPart'];
export const STATUS_UPDATE = 'TaskStatusUpdateEvent';
export const ARTIFACT_UPDATE = 'TaskArtifactUpdateEvent';
export const EVENTS = ['Message', 'Task', STATUS_UPDATE, ARTIFACT_UPDATE];
export const CLIENTS = ['Client'];
export const HANDLER = 'A2ARequestHandler';
/** What has the protocol's methods: a client, or a server's request handler. */
export const ENDPOINTS = [...CLIENTS, HANDLER];
export const BUS = 'ExecutionEventBus';

/** The `kind` that tells each part and event apart. */
export const KINDS: Readonly<Record<Shape, string>> = {
  TextPart: 'text',
  FilePart: 'file',
  DataPart: 'data',
  Message: 'message',
  Task: 'task',
  [STATUS_UPDATE]: 'status-update',
  [ARTIFACT_UPDATE]: 'artifact-update',
};

export const shapeOfKind = (kind: string | undefined): Shape | undefined =>
  Object.keys(KINDS).find((shape) => KINDS[shape] === kind);

const ALIASES: Readonly<Record<string, readonly Shape[]>> = {
  Part: PARTS,
  Event: EVENTS,
  AgentExecutionEvent: EVENTS,
  Result: ['Message', 'Task'],
  FileWithBytes: ['File'],
  FileWithUri: ['File'],
  DefaultRequestHandler: [HANDLER],
  DefaultExecutionEventBus: [BUS],
  DefaultExecutionEventBusManager: ['ExecutionEventBusManager'],
  InMemoryTaskStore: ['TaskStore'],
  DefaultAgentCardResolver: ['AgentCardResolver'],
};

type Table = Readonly<Record<Shape, Readonly<Record<string, string>>>>;

/** What each field holds, for those that hold another shape. */
const FIELDS: Table = {
  TextPart: {},
  DataPart: {},
  FilePart: { file: 'File' },
  File: {},
  Message: { role: 'Role', parts: 'Part[]' },
  Task: { status: 'TaskStatus', artifacts: 'Artifact[]', history: 'Message[]' },
  TaskStatus: { state: 'TaskState', message: 'Message' },
  Artifact: { parts: 'Part[]' },
  [STATUS_UPDATE]: { status: 'TaskStatus' },
  [ARTIFACT_UPDATE]: { artifact: 'Artifact' },
  MessageSendParams: { message: 'Message', configuration: 'MessageSendConfiguration' },
  MessageSendConfiguration: { pushNotificationConfig: 'PushNotificationConfig' },
  PushNotificationConfig: {},
  TaskPushNotificationConfig: { pushNotificationConfig: 'PushNotificationConfig' },
  TaskQueryParams: {},
  TaskIdParams: {},
  ResubscribeParams: {},
  AgentCard: { capabilities: 'AgentCapabilities', skills: 'AgentSkill[]' },
  AgentCapabilities: { extensions: 'AgentExtension[]' },
  AgentExtension: {},
  AgentSkill: {},
  RequestContext: { userMessage: 'Message', task: 'Task', referenceTasks: 'Task[]', context: 'ServerCallContext' },
};

/** The fields that 0.3 required and that 1.x types as possibly `undefined`, with the shapes that have them. */
export const REQUIRED_OBJECTS: Readonly<Record<string, readonly Shape[]>> = {
  status: ['Task', STATUS_UPDATE],
  artifact: [ARTIFACT_UPDATE],
  capabilities: ['AgentCard'],
  message: ['MessageSendParams'],
};

const PUSH = 'TaskPushNotificationConfig';
const CALLS: Readonly<Record<string, string>> = {
  getAgentCard: ' -> AgentCard',
  sendMessage: `MessageSendParams -> Result`,
  sendMessageStream: 'MessageSendParams -> Event[]',
  getTask: `TaskQueryParams -> Task`,
  cancelTask: `TaskIdParams -> Task`,
  resubscribe: 'ResubscribeParams -> Event[]',
  resubscribeTask: 'ResubscribeParams -> Event[]',
  [`set${PUSH}`]: `${PUSH} -> ${PUSH}`,
};

/** Each method as `parameters -> result`. `new` is the constructor. */
const METHODS: Table = {
  Client: CALLS,
  [HANDLER]: {
    ...CALLS,
    new: 'AgentCard,,,,,,AgentCard -> ',
    getAuthenticatedExtendedAgentCard: ' -> AgentCard',
  },
  ClientFactory: { createFromUrl: ' -> Client', createFromAgentCard: 'AgentCard -> Client' },
  AgentCardResolver: { resolve: ' -> AgentCard' },
  [BUS]: { publish: 'Event -> ' },
  ExecutionEventBusManager: { createOrGetByTaskId: ` -> ${BUS}`, getByTaskId: ` -> ${BUS}` },
  TaskStore: { save: 'Task,ServerCallContext -> ', load: ',ServerCallContext -> Task' },
  AgentExecutor: { execute: `RequestContext,${BUS} -> `, cancelTask: `,${BUS} -> ` },
  RequestContext: { new: 'Message,,,Task,Task[] -> ' },
  // These exist only in 1.x. The review follows values into them.
  AgentEvent: {
    message: 'Message -> ',
    task: 'Task -> ',
    statusUpdate: `${STATUS_UPDATE} -> `,
    artifactUpdate: `${ARTIFACT_UPDATE} -> `,
  },
};

/** The shapes that a type's name stands for, its numbered twins (`Task1`) included. None for a type that is not followed. */
export function shapesNamed(name: string): Shape[] {
  const [, plain = '', suffix = ''] = /^(.*?)\d?((?:\[\])*)$/.exec(name) ?? [];
  const known = Object.hasOwn(FIELDS, plain) || Object.hasOwn(METHODS, plain) || /^(Role|TaskState)$/.test(plain);
  return (entryOf(ALIASES, plain) ?? (known ? [plain] : [])).map((shape) => shape + suffix);
}

export function entryOf<Item>(
  table: Readonly<Record<string, Item>> | undefined,
  key: string | undefined,
): Item | undefined {
  return table && key !== undefined && Object.hasOwn(table, key) ? table[key] : undefined;
}

export const unique = <Item>(items: readonly Item[]): Item[] => [...new Set(items)];

/** Whether a shape is plain data, or a list of it, rather than an object with methods. */
export const isData = (shape: Shape): boolean => Object.hasOwn(FIELDS, shape.replace(/(\[\])+$/, ''));

/** Whether a shape is one of the SDK's classes, such as a client or a bus. */
export const hasMethods = (shape: Shape): boolean => Object.hasOwn(METHODS, shape);

/** Whether any shape has a field of this name that holds another. */
export const mayHoldData = (key: string | undefined): boolean =>
  Object.values(FIELDS).some((fields) => entryOf(fields, key));

export const itemsOf = (shapes: readonly Shape[]): Shape[] =>
  shapes.flatMap((shape) => (shape.endsWith('[]') ? [shape.slice(0, -2)] : []));

export const fieldOf = (shapes: readonly Shape[], key: string): Shape[] =>
  unique(shapes.flatMap((shape) => shapesNamed(entryOf(FIELDS[shape], key) ?? '')));

export interface Signature {
  readonly takes: readonly (readonly Shape[])[];
  readonly gives: readonly Shape[];
}

export function signatureOf(owner: Shape, method: string | undefined): Signature | undefined {
  const [takes, gives] = entryOf(METHODS[owner], method)?.split(' -> ') ?? [];
  return takes === undefined
    ? undefined
    : { takes: takes.split(',').map(shapesNamed), gives: shapesNamed(gives ?? '') };
}

/** What 1.x calls each event, in a stream's `$case` and on the bus. */
export const EVENT_CASES: Readonly<Record<string, string>> = {
  Message: 'message',
  Task: 'task',
  [STATUS_UPDATE]: 'statusUpdate',
  [ARTIFACT_UPDATE]: 'artifactUpdate',
};
