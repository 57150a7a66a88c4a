import { AGENT_CARD_PATH } from '@a2a-js/sdk';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express, { type ErrorRequestHandler, type Express, type RequestHandler } from 'express';

/** Keeps serving callers that still speak protocol 0.3. */
const legacyCompat = { enabled: true };

export interface AgentRoutes {
  requestHandler: A2ARequestHandler;
  userBuilder?: UserBuilder | undefined;
}

const answerBadJson: ErrorRequestHandler = (error, _request, response, next) => {
  if (!(error instanceof SyntaxError && 'body' in error)) return next(error);
  response.status(400).json({ jsonrpc: '2.0', id: null, error: { code: -32700, message: 'Invalid JSON payload.' } });
};

/** Serves an agent's JSON-RPC endpoint and its card. The middlewares run before both, and see a parsed body. */
export function mountAgent(
  app: Express,
  { requestHandler, userBuilder = UserBuilder.noAuthentication }: AgentRoutes,
  basePath = '',
  middlewares: (RequestHandler | ErrorRequestHandler)[] = [],
  cardPath: string = AGENT_CARD_PATH,
): Express {
  const router = express.Router();
  router.use(express.json(), answerBadJson, ...middlewares);
  router.use(jsonRpcHandler({ requestHandler, userBuilder, legacyCompat }));
  router.use(`/${cardPath}`, agentCardHandler({ agentCardProvider: requestHandler, legacyCompat }));
  app.use(basePath, router);
  return app;
}
