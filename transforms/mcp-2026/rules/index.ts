import { type Rule, unreadableRule } from '../../kit/rule.js';
import { clientIdentity } from './client-identity.js';
import { clientNegotiation } from './client-negotiation.js';
import { cors } from './cors.js';
import { httpRoute } from './http-route.js';
import { inputRequired } from './input-required.js';
import { legacyRoute } from './legacy-route.js';
import { logging } from './logging.js';
import { removedApi } from './removed-api.js';
import { serverFactory } from './server-factory.js';
import { serverLifetime } from './server-lifetime.js';
import { sessionState } from './session-state.js';
import { statelessRoute } from './stateless-route.js';
import { stdio } from './stdio.js';
import { subscriptions } from './subscriptions.js';
import { transport } from './transport.js';

export const unreadable = unreadableRule('mcp-2026');

export const rules: readonly Rule[] = [
  unreadable,
  stdio,
  statelessRoute,
  legacyRoute,
  cors,
  serverFactory,
  httpRoute,
  transport,
  serverLifetime,
  sessionState,
  inputRequired,
  subscriptions,
  clientIdentity,
  logging,
  removedApi,
  clientNegotiation,
];
