// Helpers for the data model. A package gets only the declarations that its code uses, with their comments.
// The client's helper is a module of its own, so that code which only builds messages loads no client.

import {
  type AgentInterface,
  type AgentSkill,
  type Artifact,
  type Message,
  type Part,
  Role,
  type SendMessageConfiguration,
  type SendMessageRequest,
  type StreamResponse,
  type Task,
  type TaskArtifactUpdateEvent,
  TaskState,
  type TaskStatus,
  type TaskStatusUpdateEvent,
} from '@a2a-js/sdk';

/** A type's fields, of which only those named are required. */
type Fields<Type, Key extends keyof Type> = Pick<Type, Key> & { [Name in keyof Type]?: Type[Name] | undefined };

export type TextPart = Part & { content: { $case: 'text' } };

export type DataPart = Part & { content: { $case: 'data' } };

export type FilePart = Part & { content: { $case: 'raw' | 'url' } };

export interface FileBase {
  name?: string | undefined;
  mimeType?: string | undefined;
}

export interface FileWithBytes extends FileBase {
  /** Base64. */
  bytes: string;
}

export interface FileWithUri extends FileBase {
  uri: string;
}

export function createTextPart(text: string, metadata?: Part['metadata']): TextPart {
  return { content: { $case: 'text', value: text }, metadata, filename: '', mediaType: '' };
}

export function createDataPart(data: unknown, metadata?: Part['metadata']): DataPart {
  return { content: { $case: 'data', value: data }, metadata, filename: '', mediaType: '' };
}

export function createFilePart(file: FileWithBytes | FileWithUri, metadata?: Part['metadata']): FilePart {
  const fields = { metadata, filename: file.name ?? '', mediaType: file.mimeType ?? '' };
  if ('bytes' in file && file.bytes !== undefined) {
    return { content: { $case: 'raw', value: Buffer.from(file.bytes, 'base64') }, ...fields };
  }
  return { content: { $case: 'url', value: 'uri' in file ? file.uri : '' }, ...fields };
}

export function isTextPart(part: Part | undefined): part is TextPart {
  return part?.content?.$case === 'text';
}

export function isDataPart(part: Part | undefined): part is DataPart {
  return part?.content?.$case === 'data';
}

export function isFilePart(part: Part | undefined): part is FilePart {
  return part?.content?.$case === 'raw' || part?.content?.$case === 'url';
}

export type PartKind = 'text' | 'data' | 'file';

export function partKind(part: Part | undefined): PartKind | undefined {
  const kind = part?.content?.$case;
  return kind === 'raw' || kind === 'url' ? 'file' : kind;
}

export function textOf(part: TextPart): string;
export function textOf(part: Part | undefined): string | undefined;
export function textOf(part: Part | undefined): string | undefined {
  return part?.content?.$case === 'text' ? part.content.value : undefined;
}

export function dataOf(part: DataPart): Record<string, unknown>;
export function dataOf(part: Part | undefined): Record<string, unknown> | undefined;
export function dataOf(part: Part | undefined): Record<string, unknown> | undefined {
  return part?.content?.$case === 'data' ? part.content.value : undefined;
}

export function fileOf(part: FilePart): FileWithBytes | FileWithUri;
export function fileOf(part: Part | undefined): FileWithBytes | FileWithUri | undefined;
export function fileOf(part: Part | undefined): FileWithBytes | FileWithUri | undefined {
  const content = part?.content;
  const file = { name: part?.filename || undefined, mimeType: part?.mediaType || undefined };
  // Raw content is typed as a Buffer, but may arrive as a plain Uint8Array.
  if (content?.$case === 'raw') return { ...file, bytes: Buffer.from(content.value).toString('base64') };
  return content?.$case === 'url' ? { ...file, uri: content.value } : undefined;
}

export function createMessage(fields: Fields<Message, 'messageId' | 'role' | 'parts'>): Message {
  const { contextId = '', taskId = '', metadata, extensions = [], referenceTaskIds = [] } = fields;
  return { ...fields, contextId, taskId, metadata, extensions, referenceTaskIds };
}

type StatusFields = Fields<TaskStatus, 'state'>;

export function createStatus({ state, message, timestamp }: StatusFields): TaskStatus {
  return { state, message, timestamp };
}

type ArtifactFields = Fields<Artifact, 'artifactId' | 'parts'>;

export function createArtifact(fields: ArtifactFields): Artifact {
  const { name = '', description = '', metadata, extensions = [] } = fields;
  return { ...fields, name, description, metadata, extensions };
}

type TaskFields = Fields<Omit<Task, 'status'>, 'id' | 'contextId'> & { status: StatusFields };

export function createTask(fields: TaskFields): Task {
  const { status, artifacts = [], history = [], metadata } = fields;
  return { ...fields, status: createStatus(status), artifacts, history, metadata };
}

type UpdateFields = Fields<Omit<TaskStatusUpdateEvent, 'status'>, 'taskId' | 'contextId'>;

export function createStatusUpdate(fields: UpdateFields & { status: StatusFields }): TaskStatusUpdateEvent {
  return { ...fields, status: createStatus(fields.status), metadata: fields.metadata };
}

export function createArtifactUpdate(
  fields: UpdateFields & { artifact: ArtifactFields; append?: boolean | undefined; lastChunk?: boolean | undefined },
): TaskArtifactUpdateEvent {
  const { artifact, append = false, lastChunk = false, metadata } = fields;
  return { ...fields, artifact: createArtifact(artifact), append, lastChunk, metadata };
}

type ConfigurationFields = Fields<SendMessageConfiguration, never>;

export function createSendConfiguration(fields: ConfigurationFields): SendMessageConfiguration {
  const { acceptedOutputModes = [], taskPushNotificationConfig, returnImmediately = false } = fields;
  return { ...fields, acceptedOutputModes, taskPushNotificationConfig, returnImmediately };
}

export function createSendRequest(fields: {
  message: Message;
  configuration?: ConfigurationFields | undefined;
  metadata?: SendMessageRequest['metadata'];
}): SendMessageRequest {
  const { message, configuration, metadata } = fields;
  return { tenant: '', message, configuration: configuration && createSendConfiguration(configuration), metadata };
}

export function createSkill(fields: Fields<AgentSkill, 'id' | 'name' | 'description' | 'tags'>): AgentSkill {
  const { examples = [], inputModes = [], outputModes = [], securityRequirements = [] } = fields;
  return { ...fields, examples, inputModes, outputModes, securityRequirements };
}

/** Where an agent is served, once for each protocol version that it answers. */
export function createInterfaces(url: string): AgentInterface[] {
  return ['1.0', '0.3'].map((protocolVersion) => ({ url, protocolBinding: 'JSONRPC', protocolVersion, tenant: '' }));
}

const STATES = {
  submitted: TaskState.TASK_STATE_SUBMITTED,
  working: TaskState.TASK_STATE_WORKING,
  'input-required': TaskState.TASK_STATE_INPUT_REQUIRED,
  completed: TaskState.TASK_STATE_COMPLETED,
  canceled: TaskState.TASK_STATE_CANCELED,
  failed: TaskState.TASK_STATE_FAILED,
  rejected: TaskState.TASK_STATE_REJECTED,
  'auth-required': TaskState.TASK_STATE_AUTH_REQUIRED,
  unknown: TaskState.TASK_STATE_UNSPECIFIED,
} as const;

export type StateName = keyof typeof STATES;

type NameOf<State> = { [Name in StateName]: (typeof STATES)[Name] extends State ? Name : never }[StateName];

/** A state as a word, for logs, keys and storage: the SDK's own are numbers. */
export function stateName<State extends TaskState>(state: State): NameOf<State>;
export function stateName(state: TaskState | null | undefined): StateName | undefined;
export function stateName(state: TaskState | null | undefined): StateName | undefined {
  if (state === undefined || state === null) return undefined;
  return (Object.keys(STATES) as StateName[]).find((name) => STATES[name] === state) ?? 'unknown';
}

export function toTaskState(name: StateName): TaskState;
export function toTaskState(name: StateName | undefined): TaskState | undefined;
export function toTaskState(name: StateName | undefined): TaskState | undefined {
  return name && (STATES[name] ?? TaskState.TASK_STATE_UNSPECIFIED);
}

export type RoleName = 'user' | 'agent';

/** A role as a word, for logs, keys and storage: the SDK's own are numbers. */
export function roleName(role: Role): RoleName;
export function roleName(role: Role | null | undefined): RoleName | undefined;
export function roleName(role: Role | null | undefined): RoleName | undefined {
  if (role === undefined || role === null) return undefined;
  return role === Role.ROLE_USER ? 'user' : 'agent';
}

export function toRole(name: RoleName): Role;
export function toRole(name: RoleName | undefined): Role | undefined;
export function toRole(name: RoleName | undefined): Role | undefined {
  return name && (name === 'user' ? Role.ROLE_USER : Role.ROLE_AGENT);
}

export type A2AEvent = Message | Task | TaskStatusUpdateEvent | TaskArtifactUpdateEvent;

export function isMessage(event: A2AEvent | null | undefined): event is Message {
  return !!event && 'messageId' in event;
}

export function isTask(event: A2AEvent | null | undefined): event is Task {
  return !!event && 'id' in event && 'status' in event;
}

export function isStatusUpdate(event: A2AEvent | null | undefined): event is TaskStatusUpdateEvent {
  return !!event && 'taskId' in event && 'status' in event;
}

export function isArtifactUpdate(event: A2AEvent | null | undefined): event is TaskArtifactUpdateEvent {
  return !!event && 'artifact' in event;
}

export type EventKind = 'message' | 'task' | 'status-update' | 'artifact-update';

export function eventKind(event: A2AEvent): EventKind;
export function eventKind(event: A2AEvent | null | undefined): EventKind | undefined;
export function eventKind(event: A2AEvent | null | undefined): EventKind | undefined {
  if (isMessage(event)) return 'message';
  if (isTask(event)) return 'task';
  if (isStatusUpdate(event)) return 'status-update';
  return isArtifactUpdate(event) ? 'artifact-update' : undefined;
}

/** The events of a stream, without their wrappers. */
export async function* streamEvents(stream: AsyncIterable<StreamResponse>): AsyncGenerator<A2AEvent, void, undefined> {
  for await (const { payload } of stream) {
    if (payload) yield payload.value;
  }
}
