import {
  type Implementation,
  isCallToolResult,
  isJSONRPCErrorResponse,
  type JSONRPCMessage,
  McpServer,
  type PromptCallback,
  ProtocolError,
  ProtocolErrorCode,
  type RegisteredPrompt,
  type RegisteredTool,
  ResourceNotFoundError,
  type Result,
  type Server,
  type StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import {
  NOT_FOUND,
  NOT_FOUND_IN_TRANSIT,
  PrefixedError,
  withV1Errors,
} from './compat-errors.js';

type AnyServer = McpServer | Server;
type Middleware = Parameters<Server['use']>[1];
type LivePrompt = RegisteredPrompt & {
  callback: PromptCallback<StandardSchemaWithJSON | undefined>;
};
type Options = ConstructorParameters<typeof McpServer>[1];

const METHODS = [
  'tools/list',
  'tools/call',
  'prompts/list',
  'prompts/get',
  'resources/list',
  'resources/templates/list',
  'resources/read',
  'resources/subscribe',
  'resources/unsubscribe',
  'completion/complete',
];

/** Undefined for a test double, which has no middleware. */
function protocolOf(given: AnyServer): Server | undefined {
  const server = given instanceof McpServer ? given.server : given;
  return typeof server?.use === 'function' ? server : undefined;
}

function intercept(
  server: AnyServer,
  methods: string[],
  handle: Middleware,
): void {
  for (const method of methods) protocolOf(server)?.use(method, handle);
}

function isInvalidParams(error: unknown): error is ProtocolError {
  const code: number = ProtocolErrorCode.InvalidParams;
  return error instanceof ProtocolError && error.code === code;
}

function failure(message: string): Result {
  const text = `MCP error -32602: ${message}`;
  return { content: [{ type: 'text', text }], isError: true };
}

/** What the SDK says of arguments or output that do not fit their schema. */
function validationErrorIn(result: Result): string | undefined {
  const [block] =
    isCallToolResult(result) && result.isError ? result.content : [];
  if (block?.type !== 'text') return undefined;
  const text = block.text.replace(/^MCP error -32602: /, '');
  return /^(In|Out)put validation error: /.test(text) ? text : undefined;
}

/** Answers a call of an unknown or disabled tool with a result, not an error. */
export function keepToolRefusals<Given extends McpServer>(
  server: Given,
): Given {
  intercept(server, ['tools/call'], async (request, ctx, next) => {
    try {
      return await next(request, ctx);
    } catch (error) {
      const message = isInvalidParams(error) ? error.message : '';
      const refusal = /Tool .* (not found|disabled)$/.exec(message);
      if (!refusal) throw error;
      return failure(refusal[0]);
    }
  });
  return server;
}

/** Answers what does not fit a tool's schemas with an error, not a result. */
export function keepValidationErrors<Given extends McpServer>(
  server: Given,
): Given {
  intercept(server, ['tools/call'], async (request, ctx, next) => {
    const result = await next(request, ctx);
    const message = validationErrorIn(result)?.replace(/^.*?: /, '');
    if (message) throw new PrefixedError(-32602, message);
    return result;
  });
  return server;
}

/** Words the SDK's own refusals as v1 did, with "MCP error" and the code. */
export function keepWording<Given extends McpServer>(server: Given): Given {
  intercept(server, METHODS, async (request, ctx, next) => {
    try {
      const result = await next(request, ctx);
      const message = validationErrorIn(result);
      return message ? failure(message) : result;
    } catch (error) {
      if (!isInvalidParams(error) || error.name === 'McpError') throw error;
      if (error instanceof ResourceNotFoundError) {
        throw new PrefixedError(error.code, `Resource ${error.uri} not found`);
      }
      throw new PrefixedError(error.code, error.message, error.data);
    }
  });
  return server;
}

/** Answers malformed parameters or a malformed URI with -32603, not -32602. */
export function keepMalformedCode<Given extends AnyServer>(
  server: Given,
  ...ownMethods: string[]
): Given {
  const malformed = /Invalid (params for \S+|\S+ request):|URI .* is invalid$/;
  intercept(server, [...METHODS, ...ownMethods], async (request, ctx, next) => {
    try {
      return await next(request, ctx);
    } catch (error) {
      if (!isInvalidParams(error) || !malformed.test(error.message))
        throw error;
      throw new ProtocolError(ProtocolErrorCode.InternalError, error.message);
    }
  });
  return server;
}

function restoreNotFound(message: JSONRPCMessage): JSONRPCMessage {
  if (!isJSONRPCErrorResponse(message)) return message;
  if (message.error.code !== NOT_FOUND_IN_TRANSIT) return message;
  return { ...message, error: { ...message.error, code: NOT_FOUND } };
}

/** Lets the error code -32002 reach clients. The SDK would send -32602. */
export function keepNotFoundCode<Given extends AnyServer>(
  server: Given,
  ...ownMethods: string[]
): Given {
  const protocol = protocolOf(server);
  if (!protocol) return server;
  intercept(server, [...METHODS, ...ownMethods], async (request, ctx, next) => {
    try {
      return await next(request, ctx);
    } catch (error) {
      const { code, message, data } = Object(error);
      if (code !== NOT_FOUND) throw error;
      throw new ProtocolError(NOT_FOUND_IN_TRANSIT, message, data);
    }
  });
  const connect = protocol.connect.bind(protocol);
  protocol.connect = (transport) => {
    const send = transport.send.bind(transport);
    transport.send = (message, options) =>
      send(restoreNotFound(message), options);
    return connect(transport);
  };
  return server;
}

/**
 * Makes requests to the client fail as on SDK v1: a timeout is -32001, a
 * closed connection is -32000, and a message starts with "MCP error".
 */
export function keepRequestErrors<Given extends AnyServer>(
  server: Given,
  ...ownMethods: string[]
): Given {
  const protocol = protocolOf(server);
  if (protocol) protocol.request = withV1Errors(protocol.request);
  intercept(server, [...METHODS, ...ownMethods], (request, ctx, next) => {
    const send = withV1Errors(ctx.mcpReq.send);
    return next(request, { ...ctx, mcpReq: { ...ctx.mcpReq, send } });
  });
  return server;
}

/**
 * Drops what a handler notifies once its request is cancelled or its client
 * has gone. The SDK would send it, or throw "Not connected".
 */
export function dropLateNotifications<Given extends AnyServer>(
  server: Given,
  ...ownMethods: string[]
): Given {
  intercept(server, [...METHODS, ...ownMethods], (request, ctx, next) => {
    const mcpReq = { ...ctx.mcpReq };
    mcpReq.notify = async (notification) => {
      if (!mcpReq.signal.aborted) await ctx.mcpReq.notify(notification);
    };
    return next(request, { ...ctx, mcpReq });
  });
  return server;
}

/**
 * Handles a capability only once something of its kind is registered, so that
 * until then its requests go to the fallback handler.
 */
export class LazyMcpServer extends McpServer {
  constructor(info: Implementation, options?: Options) {
    super(info, { ...options, capabilities: {} });
    this.server.registerCapabilities(options?.capabilities ?? {});
  }
}

/** Makes a tool run its current `handler`. The SDK runs the first one. */
export function liveTool<Given extends RegisteredTool>(tool: Given): Given {
  const run = (args: unknown, ctx: unknown): unknown =>
    Reflect.apply(tool.handler, null, tool.inputSchema ? [args, ctx] : [ctx]);
  // `update()` would put the first handler back.
  return Object.defineProperty(tool, 'executor', {
    get: () => run,
    set: () => undefined,
  });
}

/** A prompt of a server that has been through `keepPromptCallbacks()`. */
export function livePrompt(prompt: RegisteredPrompt): LivePrompt {
  return prompt as LivePrompt;
}

/** Gives each prompt a `callback` that can be read and replaced. */
export function keepPromptCallbacks<Given extends McpServer>(
  server: Given,
): Given {
  if (!protocolOf(server)) return server;
  server.registerPrompt = new Proxy(server.registerPrompt, {
    apply(register, self, [name, config, first]) {
      const run = (...args: unknown[]): unknown =>
        Reflect.apply(prompt.callback, null, args);
      const prompt = livePrompt(
        Reflect.apply(register, self, [name, config, run]),
      );
      const { update } = prompt;
      prompt.callback = first;
      prompt.update = ({ callback, ...changes }) => {
        if (callback) Object.assign(prompt, { callback });
        update(changes);
      };
      return prompt;
    },
  });
  return server;
}

/** The SDK refuses an instance of a class, so it gets what JSON makes of one. */
export function asPlainData<Data>(data: Data): Data {
  return data ? JSON.parse(JSON.stringify(data)) : data;
}
