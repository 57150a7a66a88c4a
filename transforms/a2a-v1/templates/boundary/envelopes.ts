import type { AgentCard } from './card.js';
import type {
  AgentExecutionEvent,
  DeleteTaskPushNotificationConfigParams,
  GetTaskPushNotificationConfigParams,
  Message,
  MessageSendParams,
  Task,
  TaskIdParams,
  TaskPushNotificationConfig,
  TaskQueryParams,
} from './values.js';

export interface JSONRPCMessage {
  jsonrpc: '2.0';
  id?: string | number | null;
}

export interface JSONRPCRequest extends JSONRPCMessage {
  method: string;
  params?: Record<string, unknown>;
}

export interface RpcCall<Method, Params> {
  jsonrpc: '2.0';
  id: string | number;
  method: Method;
  params: Params;
}

export interface JSONRPCSuccessResponse<Result = Record<string, unknown>> {
  jsonrpc: '2.0';
  id: string | number | null;
  result: Result;
}

export interface JSONRPCError<Code = number> {
  code: Code;
  message: string;
  data?: Record<string, unknown>;
}

export interface JSONRPCErrorResponse {
  jsonrpc: '2.0';
  id: string | number | null;
  error: JSONRPCError;
}

export type SendMessageRequest = RpcCall<'message/send', MessageSendParams>;
export type SendStreamingMessageRequest = RpcCall<'message/stream', MessageSendParams>;
export type GetTaskRequest = RpcCall<'tasks/get', TaskQueryParams>;
export type CancelTaskRequest = RpcCall<'tasks/cancel', TaskIdParams>;
export type SetTaskPushNotificationConfigRequest = RpcCall<
  'tasks/pushNotificationConfig/set',
  TaskPushNotificationConfig
>;
export type GetTaskPushNotificationConfigRequest = RpcCall<
  'tasks/pushNotificationConfig/get',
  TaskIdParams | GetTaskPushNotificationConfigParams
>;
export type ListTaskPushNotificationConfigRequest = RpcCall<'tasks/pushNotificationConfig/list', TaskIdParams>;
export type DeleteTaskPushNotificationConfigRequest = RpcCall<
  'tasks/pushNotificationConfig/delete',
  DeleteTaskPushNotificationConfigParams
>;
export type TaskResubscriptionRequest = RpcCall<'tasks/resubscribe', TaskIdParams>;
export type GetAuthenticatedExtendedCardRequest = Omit<
  RpcCall<'agent/getAuthenticatedExtendedCard', undefined>,
  'params'
>;

export type A2ARequest =
  | SendMessageRequest
  | SendStreamingMessageRequest
  | GetTaskRequest
  | CancelTaskRequest
  | SetTaskPushNotificationConfigRequest
  | GetTaskPushNotificationConfigRequest
  | ListTaskPushNotificationConfigRequest
  | DeleteTaskPushNotificationConfigRequest
  | TaskResubscriptionRequest
  | GetAuthenticatedExtendedCardRequest;

export type SendMessageSuccessResponse = JSONRPCSuccessResponse<Message | Task>;
export type SendStreamingMessageSuccessResponse = JSONRPCSuccessResponse<AgentExecutionEvent>;
export type GetTaskSuccessResponse = JSONRPCSuccessResponse<Task>;
export type CancelTaskSuccessResponse = JSONRPCSuccessResponse<Task>;
export type SetTaskPushNotificationConfigSuccessResponse = JSONRPCSuccessResponse<TaskPushNotificationConfig>;
export type GetTaskPushNotificationConfigSuccessResponse = JSONRPCSuccessResponse<TaskPushNotificationConfig>;
export type ListTaskPushNotificationConfigSuccessResponse = JSONRPCSuccessResponse<TaskPushNotificationConfig[]>;
export type DeleteTaskPushNotificationConfigSuccessResponse = JSONRPCSuccessResponse<null>;
export type GetAuthenticatedExtendedCardSuccessResponse = JSONRPCSuccessResponse<AgentCard>;

export type SendMessageResponse = JSONRPCErrorResponse | SendMessageSuccessResponse;
export type SendStreamingMessageResponse = JSONRPCErrorResponse | SendStreamingMessageSuccessResponse;
export type GetTaskResponse = JSONRPCErrorResponse | GetTaskSuccessResponse;
export type CancelTaskResponse = JSONRPCErrorResponse | CancelTaskSuccessResponse;
export type SetTaskPushNotificationConfigResponse = JSONRPCErrorResponse | SetTaskPushNotificationConfigSuccessResponse;
export type GetTaskPushNotificationConfigResponse = JSONRPCErrorResponse | GetTaskPushNotificationConfigSuccessResponse;
export type ListTaskPushNotificationConfigResponse =
  JSONRPCErrorResponse | ListTaskPushNotificationConfigSuccessResponse;
export type DeleteTaskPushNotificationConfigResponse =
  JSONRPCErrorResponse | DeleteTaskPushNotificationConfigSuccessResponse;
export type GetAuthenticatedExtendedCardResponse = JSONRPCErrorResponse | GetAuthenticatedExtendedCardSuccessResponse;

export type JSONRPCResponse =
  | JSONRPCErrorResponse
  | SendMessageSuccessResponse
  | SendStreamingMessageSuccessResponse
  | GetTaskSuccessResponse
  | CancelTaskSuccessResponse
  | SetTaskPushNotificationConfigSuccessResponse
  | GetTaskPushNotificationConfigSuccessResponse
  | ListTaskPushNotificationConfigSuccessResponse
  | DeleteTaskPushNotificationConfigSuccessResponse
  | GetAuthenticatedExtendedCardSuccessResponse;

export type A2AResponse = JSONRPCResponse;

export type JSONParseError = JSONRPCError<-32700>;
export type InvalidRequestError = JSONRPCError<-32600>;
export type MethodNotFoundError = JSONRPCError<-32601>;
export type InvalidParamsError = JSONRPCError<-32602>;
export type InternalError = JSONRPCError<-32603>;
export type TaskNotFoundError = JSONRPCError<-32001>;
export type TaskNotCancelableError = JSONRPCError<-32002>;
export type PushNotificationNotSupportedError = JSONRPCError<-32003>;
export type UnsupportedOperationError = JSONRPCError<-32004>;
export type ContentTypeNotSupportedError = JSONRPCError<-32005>;
export type InvalidAgentResponseError = JSONRPCError<-32006>;
export type AuthenticatedExtendedCardNotConfiguredError = JSONRPCError<-32007>;

export type A2AError =
  | JSONParseError
  | InvalidRequestError
  | MethodNotFoundError
  | InvalidParamsError
  | InternalError
  | TaskNotFoundError
  | TaskNotCancelableError
  | PushNotificationNotSupportedError
  | UnsupportedOperationError
  | ContentTypeNotSupportedError
  | InvalidAgentResponseError
  | AuthenticatedExtendedCardNotConfiguredError;
