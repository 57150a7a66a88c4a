import {
  A2A_VERSION_HEADER,
  AGENT_CARD_PATH,
  Extensions,
  formatSSEErrorEvent,
  formatSSEEvent,
  SSE_HEADERS,
} from '@a2a-js/sdk';
import { LEGACY_HTTP_EXTENSION_HEADER } from '@a2a-js/sdk/compat/v0_3';
import { legacyRestRouter } from '@a2a-js/sdk/compat/v0_3/server/express';
import {
  agentCardHandler as sdkCardHandler,
  jsonRpcHandler as sdkJsonRpcHandler,
  restHandler as sdkRestHandler,
  UserBuilder,
} from '@a2a-js/sdk/server/express';
import {
  type ErrorRequestHandler,
  type Express,
  json,
  type NextFunction,
  type Request,
  type RequestHandler,
  type Response,
  Router,
} from 'express';
import type { AgentCard } from './card.js';
import { ServerCallContext } from './context.js';
import { toNewCard } from './convert.js';
import type { JSONRPCErrorResponse, JSONRPCMessage } from './envelopes.js';
import { A2AError, isA2AError, toRpcError } from './errors.js';
import type { A2ARequestHandler, Events } from './handler.js';
import { isNewRequest, JsonRpcTransportHandler } from './json-rpc.js';
import { toSdkHandler } from './new-callers.js';
import { CARD_PATH, protocols, report } from './settings.js';

export { UserBuilder } from '@a2a-js/sdk/server/express';

export type AgentCardProvider = { getAgentCard(): Promise<AgentCard> } | (() => Promise<AgentCard>);

export interface AgentCardHandlerOptions {
  agentCardProvider: AgentCardProvider;
}

const asksForNew = (req: Request): boolean =>
  !protocols.keepOld || (protocols.serveNew && /^1\b/.test(req.header(A2A_VERSION_HEADER) ?? ''));

/** Serves the card as it is written, or in the 1.0 form to a caller that asks for that version. */
export function agentCardHandler({ agentCardProvider: provider }: AgentCardHandlerOptions): RequestHandler {
  const load = async (): Promise<AgentCard> =>
    await (typeof provider === 'function' ? provider() : provider.getAgentCard());
  const serveNew = sdkCardHandler({ agentCardProvider: () => load().then(toNewCard), cache: { maxAge: 0 } });
  return Router().get('/', (req, res, next) => {
    if (asksForNew(req)) {
      serveNew(req, res.vary(A2A_VERSION_HEADER), next);
      return;
    }
    load()
      .then((card) => res.vary(A2A_VERSION_HEADER).json(card))
      .catch((error: unknown) => {
        report('Could not get the agent card', error);
        res.status(500).json({ error: 'Failed to retrieve agent card' });
      });
  });
}

export interface JsonRpcHandlerOptions {
  requestHandler: A2ARequestHandler;
  userBuilder?: UserBuilder;
}

function failure(req: Request, error: unknown): JSONRPCErrorResponse {
  const { id = null } = (req.body ?? {}) as Partial<JSONRPCMessage>;
  return { jsonrpc: '2.0', id, error: toRpcError(error, 'Streaming error.') };
}

function refuseBadJson(error: unknown, req: Request, res: Response, next: NextFunction): void {
  if (error instanceof SyntaxError && 'body' in error)
    res.status(400).json(failure(req, A2AError.parseError('Invalid JSON payload.')));
  else next(error);
}

async function sendStream(req: Request, res: Response, events: Events<unknown>): Promise<void> {
  for (const [name, value] of Object.entries(SSE_HEADERS)) res.setHeader(name, value);
  res.flushHeaders();
  try {
    for await (const event of events) res.write(formatSSEEvent(event));
  } catch (error) {
    report('A stream failed', error);
    res.write(formatSSEErrorEvent(failure(req, error)));
  }
  res.end();
}

export function jsonRpcHandler({
  requestHandler,
  userBuilder = UserBuilder.noAuthentication,
}: JsonRpcHandlerOptions): RequestHandler {
  const serveNew = sdkJsonRpcHandler({ requestHandler: toSdkHandler(requestHandler, '1.0'), userBuilder });
  const transport = new JsonRpcTransportHandler(requestHandler);
  const serveOld = async (req: Request, res: Response): Promise<void> => {
    const extensions = Extensions.parseServiceParameter(req.header(LEGACY_HTTP_EXTENSION_HEADER));
    const context = new ServerCallContext(extensions, await userBuilder(req));
    const reply = await transport.handle(req.body, context);
    if (context.activatedExtensions) res.setHeader(LEGACY_HTTP_EXTENSION_HEADER, context.activatedExtensions);
    if ('jsonrpc' in reply) res.status(200).json(reply);
    else await sendStream(req, res, reply);
  };
  return Router()
    .use(json(), refuseBadJson)
    .post('/', (req, res, next) => {
      if (isNewRequest(req.body)) {
        serveNew(req, res, next);
        return;
      }
      serveOld(req, res).catch((error: unknown) => {
        report('A JSON-RPC request failed', error);
        if (res.headersSent) res.end();
        else res.status(500).json(failure(req, isA2AError(error) ? error : new Error('General processing error.')));
      });
    });
}

export type RestHandlerOptions = JsonRpcHandlerOptions;

/** The SDK's 0.3 routes tell `final` from the state, and have another status for one refusal. */
function mendOldReplies(res: Response, last: { final: boolean }): Response {
  const [write, send] = [res.write.bind(res), res.json.bind(res)];
  res.json = (body?: { code?: unknown }) => {
    if (body?.code === -32002) res.status(409);
    return send(body);
  };
  res.write = (chunk: unknown) => {
    if (typeof chunk !== 'string' || !chunk.startsWith('data: {"statusUpdate"')) return write(chunk);
    const { statusUpdate } = JSON.parse(chunk.slice('data: '.length)) as { statusUpdate: object };
    return write(formatSSEEvent({ statusUpdate: { ...statusUpdate, final: last.final || undefined } }));
  };
  return res;
}

export function restHandler({
  requestHandler,
  userBuilder = UserBuilder.noAuthentication,
}: RestHandlerOptions): RequestHandler {
  const serveNew = sdkRestHandler({ requestHandler: toSdkHandler(requestHandler, '1.0'), userBuilder });
  // The SDK's routers set a content type on whatever passes through them, so other routes must not.
  return Router().use(json(), (req, res, next) => {
    if (protocols.keepOld && /^\/v1\/(card|message:|tasks\/)/.test(req.path)) {
      // The SDK takes no header for 0.3, and refuses other spellings of it.
      req.headers[A2A_VERSION_HEADER.toLowerCase()] = undefined;
      const last = { final: false };
      const serveOld = legacyRestRouter({ requestHandler: toSdkHandler(requestHandler, '0.3', last), userBuilder });
      serveOld(req, mendOldReplies(res, last), next);
    } else if (asksForNew(req) && /\/(extendedAgentCard|message:|tasks\b)/.test(req.path)) serveNew(req, res, next);
    else next();
  });
}

export class A2AExpressApp {
  readonly requestHandler: A2ARequestHandler;
  readonly userBuilder: UserBuilder;

  constructor(requestHandler: A2ARequestHandler, userBuilder: UserBuilder = UserBuilder.noAuthentication) {
    this.requestHandler = requestHandler;
    this.userBuilder = userBuilder;
  }

  setupRoutes(
    app: Express,
    baseUrl = '',
    middlewares?: (RequestHandler | ErrorRequestHandler)[],
    agentCardPath: string = CARD_PATH,
  ): Express {
    const { requestHandler, userBuilder } = this;
    const router = Router().use(json(), refuseBadJson);
    if (middlewares?.length) router.use(middlewares);
    const card = agentCardHandler({ agentCardProvider: requestHandler });
    router.use(jsonRpcHandler({ requestHandler, userBuilder })).use(`/${agentCardPath}`, card);
    // A 1.0 caller knows only the standard path.
    if (agentCardPath === CARD_PATH) router.use(`/${AGENT_CARD_PATH}`, card);
    app.use(baseUrl, router);
    return app;
  }
}
