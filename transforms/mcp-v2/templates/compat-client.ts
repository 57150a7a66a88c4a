import {
  type CallToolRequest,
  type CallToolRequestOptions,
  type CallToolResult,
  Client,
  InsufficientScopeError,
  isJSONRPCErrorResponse,
  type ListPromptsResult,
  type ListResourcesResult,
  type ListResourceTemplatesResult,
  type ListToolsRequest,
  type ListToolsResult,
  type RequestOptions,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import {
  NOT_FOUND,
  NOT_FOUND_IN_TRANSIT,
  throwIfAborted,
  withV1Errors,
} from './compat-errors.js';

type Page = ListToolsRequest['params'];

/**
 * Lists as SDK v1 did: one page for each call, asked of the server whatever
 * it declares. `Client` gathers up to 64 pages, and answers with an empty
 * list for a server that lacks the capability.
 */
export class PagedClient extends Client {
  private listedTools: Tool[] = [];

  override async listTools(
    params?: Page,
    options?: RequestOptions,
  ): Promise<ListToolsResult> {
    const page = await this.request({ method: 'tools/list', params }, options);
    this.listedTools = [...page.tools];
    return page;
  }

  override listPrompts(
    params?: Page,
    options?: RequestOptions,
  ): Promise<ListPromptsResult> {
    return this.request({ method: 'prompts/list', params }, options);
  }

  override listResources(
    params?: Page,
    options?: RequestOptions,
  ): Promise<ListResourcesResult> {
    return this.request({ method: 'resources/list', params }, options);
  }

  override listResourceTemplates(
    params?: Page,
    options?: RequestOptions,
  ): Promise<ListResourceTemplatesResult> {
    const method = 'resources/templates/list';
    return this.request({ method, params }, options);
  }

  override callTool(
    params: CallToolRequest['params'],
    options?: CallToolRequestOptions,
  ): Promise<CallToolResult> {
    // The result is checked against the output schema that was listed.
    const toolDefinition = this.listedTools.find(
      ({ name }) => name === params.name,
    );
    return super.callTool(params, { toolDefinition, ...options });
  }
}

function markNotFound(transport: Transport): void {
  const listener = transport.onmessage;
  // The SDK calls this before it reads the message itself.
  transport.onmessage = (message, extra) => {
    listener?.(message, extra);
    if (isJSONRPCErrorResponse(message) && message.error.code === NOT_FOUND) {
      message.error = { ...message.error, code: NOT_FOUND_IN_TRANSIT };
    }
  };
}

/**
 * Makes requests fail as on SDK v1: a timeout is -32001, a closed connection
 * is -32000, -32002 is not turned into -32602, and a message starts with
 * "MCP error" and its code.
 */
export function keepErrors<Given extends Client>(client: Given): Given {
  if (!client.request) return client;
  client.request = withV1Errors(client.request);
  const connect = client.connect.bind(client);
  client.connect = (transport, ...rest) => {
    markNotFound(transport);
    return connect(transport, ...rest);
  };
  return client;
}

/** Makes a request that is aborted reject with the reason of its signal. */
export function keepAbortReasons<Given extends Client>(client: Given): Given {
  if (!client.request) return client;
  client.request = new Proxy(client.request, {
    async apply(target, self, args) {
      try {
        return await Reflect.apply(target, self, args);
      } catch (error) {
        throwIfAborted(args);
        throw error;
      }
    },
  });
  return client;
}

function asHttpError(error: unknown): unknown {
  if (error instanceof InsufficientScopeError) {
    const code = SdkErrorCode.ClientHttpForbidden;
    return new SdkHttpError(code, error.message, { status: 403 });
  }
  const code = SdkErrorCode.ClientHttpUnexpectedContent;
  if (!(error instanceof SdkError) || error.code !== code) return error;
  return new SdkHttpError(code, error.message, { status: -1 });
}

/**
 * Makes two failures HTTP errors, as on SDK v1: a missing scope has the status
 * 403, and an answer that is not MCP has -1.
 */
export function keepHttpErrors<Given extends Client>(client: Given): Given {
  if (!client.request) return client;
  client.request = new Proxy(client.request, {
    async apply(target, self, args) {
      try {
        return await Reflect.apply(target, self, args);
      } catch (error) {
        throw asHttpError(error);
      }
    },
  });
  return client;
}
