import type { Library } from '../kit/php/analysis/flow.js';

export const PACKAGE = 'logiscape/mcp-sdk-php';
export const TARGET_RANGE = '^2.0';

/** `use Mcp\…`, `\Mcp\…`, `use Mcp as …` or `namespace Mcp…`, and not an application's own `App\Mcp\…`. */
export const NAMES_THE_SDK = /(?<![\w\\])\\?Mcp(?:\\|\s*;|\s+as\s)/i;

export const CLIENT = 'Mcp\\Client\\Client';
export const CLIENT_SESSION = 'Mcp\\Client\\ClientSession';
export const OAUTH_CLIENT = 'Mcp\\Client\\Auth\\OAuthClient';
export const AUTH_CALLBACK = 'Mcp\\Client\\Auth\\Callback\\AuthorizationCallbackInterface';
export const AUTH_CALLBACK_RESULT = 'Mcp\\Client\\Auth\\Callback\\AuthorizationCallbackResult';
export const BUILT_IN_AUTH_CALLBACKS = [
  'Mcp\\Client\\Auth\\Callback\\HeadlessCallbackHandler',
  'Mcp\\Client\\Auth\\Callback\\LoopbackCallbackHandler',
];
export const MCP_SERVER = 'Mcp\\Server\\McpServer';
export const SERVER_SESSION = 'Mcp\\Server\\ServerSession';
export const SERVER_EXCEPTION = 'Mcp\\Server\\McpServerException';
export const TASK_MANAGER = 'Mcp\\Server\\TaskManager';
export const ELICITATION_CONTEXT = 'Mcp\\Server\\Elicitation\\ElicitationContext';
export const SAMPLING_CONTEXT = 'Mcp\\Server\\Sampling\\SamplingContext';
export const MCP_ERROR = 'Mcp\\Shared\\McpError';
export const TASK = 'Mcp\\Types\\Task';
export const TASK_GET_RESULT = 'Mcp\\Types\\TaskGetResult';
export const TASK_CANCEL_RESULT = 'Mcp\\Types\\TaskCancelResult';
export const CLIENT_CAPABILITIES = 'Mcp\\Types\\ClientCapabilities';
export const SERVER_CAPABILITIES = 'Mcp\\Types\\ServerCapabilities';

/** The methods of `ClientSession` that wait for an answer, which may be a JSON-RPC error. */
export const REQUESTS = [
  ...['callTool', 'listTools', 'getPrompt', 'listPrompts', 'listResources', 'readResource', 'complete', 'sendRequest'],
  ...['sendPing', 'setLoggingLevel', 'subscribeResource', 'unsubscribeResource', 'getTask', 'cancelTask'],
];

const SERVER = 'Mcp\\Server\\Server';
const INITIALIZE_RESULT = 'Mcp\\Types\\InitializeResult';
const FLUENT_SERVER_METHODS = [
  ...['tool', 'prompt', 'resource', 'resourceTemplate', 'completionForPrompt', 'completionForResourceTemplate'],
  ...['enableTasks', 'httpOptions', 'notifyOnChanges', 'sessionStore', 'withAuth'],
];

export const library: Library = {
  parents: {
    Exception: 'Throwable',
    RuntimeException: 'Exception',
    [MCP_ERROR]: 'Exception',
    [SERVER_EXCEPTION]: MCP_ERROR,
    'Mcp\\Server\\HttpServerSession': SERVER_SESSION,
  },
  results: {
    [CLIENT]: { connect: CLIENT_SESSION, resumeHttpSession: CLIENT_SESSION, getSession: CLIENT_SESSION },
    [CLIENT_SESSION]: {
      createRestored: CLIENT_SESSION,
      getTask: TASK_GET_RESULT,
      cancelTask: TASK_CANCEL_RESULT,
      getInitializeResult: INITIALIZE_RESULT,
    },
    [INITIALIZE_RESULT]: { $capabilities: SERVER_CAPABILITIES },
    [MCP_SERVER]: {
      ...Object.fromEntries(FLUENT_SERVER_METHODS.map((method) => [method, MCP_SERVER])),
      getServer: SERVER,
      getTaskManager: TASK_MANAGER,
    },
    [SERVER]: { getSession: SERVER_SESSION, getCapabilities: SERVER_CAPABILITIES },
    [TASK_MANAGER]: { createTask: TASK, getTask: TASK, updateStatus: TASK, cancelTask: TASK },
  },
};
