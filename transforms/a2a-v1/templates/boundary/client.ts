import type { AuthenticationHandler, HttpHeaders, ServiceParametersUpdate } from '@a2a-js/sdk/client';
import { LEGACY_HTTP_EXTENSION_HEADER } from '@a2a-js/sdk/compat/v0_3';

export {
  type AuthenticationHandler,
  ClientCallContext,
  ClientCallContextKey,
  type ContextUpdate,
  type HttpHeaders,
  type RequestOptions,
  ServiceParameters,
  type ServiceParametersUpdate,
} from '@a2a-js/sdk/client';
export {
  ContentTypeNotSupportedError,
  ExtendedAgentCardNotConfiguredError as AuthenticatedExtendedCardNotConfiguredError,
  InvalidAgentResponseError,
  PushNotificationNotSupportedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
export { A2AClient, type A2AClientOptions } from './a2a-client.js';
export {
  AgentCardResolver,
  type AgentCardResolverOptions,
  ClientFactory,
  ClientFactoryOptions,
  DefaultAgentCardResolver,
  RestTransport,
  RestTransportFactory,
  type RestTransportOptions,
} from './factory.js';
export type { AfterArgs, BeforeArgs, CallInterceptor, ClientCallInput, ClientCallResult } from './interceptors.js';
export { JsonRpcTransport, JsonRpcTransportFactory, type JsonRpcTransportOptions } from './json-rpc-client.js';
export type { Transport, TransportFactory } from './transport.js';
export { Client, type ClientConfig } from './transport-client.js';

export function withA2AExtensions(...extensions: string[]): ServiceParametersUpdate {
  return (parameters) => {
    parameters[LEGACY_HTTP_EXTENSION_HEADER] = extensions.join(',');
  };
}

/** Passes headers on as a plain object. The SDK's now makes a `Headers`, which is empty to code that spreads it. */
export function createAuthenticatingFetchWithRetry(
  fetchImpl: typeof fetch,
  handler: AuthenticationHandler,
): typeof fetch {
  const authenticating = async (...[url, init]: Parameters<typeof fetch>): Promise<Response> => {
    const adding = (headers: HttpHeaders): RequestInit => ({
      ...init,
      headers: { ...headers, ...(init?.headers as HttpHeaders) },
    });
    const first = adding(await handler.headers());
    const response = await fetchImpl(url, first);
    const renewed = await handler.shouldRetryWithHeaders(first, response);
    if (!renewed) return response;
    const retried = await fetchImpl(url, adding(renewed));
    if (retried.ok) await handler.onSuccessfulRetry?.(renewed);
    return retried;
  };
  return Object.assign(authenticating, fetchImpl);
}
