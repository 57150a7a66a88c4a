import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Octokit } from '@octokit/rest';
import manifest from '#package.json' with { type: 'json' };
import { explainFailure, isRequestFailure, RateLimited } from './errors.js';
import { type Pacer, waitToWrite } from './pacer.js';
import type { Fetch } from './proxy.js';
import { type Strikes, throwIfLimited } from './rate-limits.js';
import { type ApiRequest, type ApiResponse, type ResponseCache, sendConditionally } from './response-cache.js';

/** What all clients of one process share. */
export interface Connection {
  readonly baseUrl: string;
  readonly pacer: Pacer;
  readonly cache: ResponseCache;
  readonly strikes: Strikes;
  /** In the place of Node's own. */
  readonly fetch?: Fetch;
  /** Told of every answer, for metrics. */
  readonly onResponse?: (method: string, status: number) => void;
}

export interface Identity {
  /** Whose rate limit the requests count against. */
  readonly account: string;
  /** The variables that hold the credential, for error messages. */
  readonly source: string;
  /** Absent for the one request that needs none: fetching a new app's credentials. */
  authorization?(): Promise<string>;
  /** Forgets a refused token, where another can be had. */
  readonly renew?: () => void;
  /** Whether the token is so new that a refusal may only mean "not yet". */
  isNew?(): Promise<boolean>;
}

/** The one that every supported Enterprise Server has too. */
const apiVersion = '2022-11-28';
export const newTokenDelaysMs = [1000, 2000, 3000];
const requestTimeoutMs = 60_000;
const retryDelaysMs = [1000, 4000];
/** Sending one of these twice does no harm. Any other POST may have taken effect before it failed. */
const repeatablePosts = /\/(git\/(trees|commits)|access_tokens)$/;
/** An update of a check run adds to its annotations, and that of a body would undo what was typed since the first. */
const unrepeatableUpdates = /\/(check-runs|issues|pulls)\/[^/]+$/;
const notifyingPosts = /\/(pulls|issues|comments|reviews|requested_reviewers)$/;

// All jobs of an installation share one client, so a job's signal travels with its calls and not with the client.
const writeSignals = new AsyncLocalStorage<AbortSignal>();

/** Once `signal` is aborted, `work` sends no further write, not even one that is waiting for its turn. */
export function withWritesUntil<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return writeSignals.run(signal, work);
}

/**
 * The one request policy of the app and the CLI. A rate limit is thrown, not slept through, so that it holds up one
 * account and no worker. A request may bring `request.precondition`, which runs after any wait and just before it.
 */
export function createOctokit(connection: Connection, identity: Identity): Octokit {
  const { baseUrl, pacer, cache } = connection;
  const { account } = identity;
  const paced = !['localhost', '127.0.0.1', '[::1]'].includes(new URL(baseUrl).hostname);
  const quiet = (): void => {};
  const octokit = new Octokit({
    baseUrl,
    userAgent: `sdkshift/${manifest.version}`,
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    request: { log: { warn: quiet }, fetch: connection.fetch },
  });

  async function attempt(options: ApiRequest, send: () => Promise<ApiResponse>): Promise<ApiResponse> {
    const writes = !onlyReads(options) && !options.url.endsWith('/access_tokens');
    const cancelled = writes ? writeSignals.getStore() : undefined;
    if (paced && writes) await waitToWrite(pacer, account, notifyingPosts.test(options.url), cancelled);
    const paused = await pacer.pausedFor(account);
    if (paused > 0) throw new RateLimited(paused);
    await options.request.precondition?.();
    if (identity.authorization) options.headers.authorization = await identity.authorization();
    options.headers['x-github-api-version'] = apiVersion;
    cancelled?.throwIfAborted();
    options.request = { ...options.request, signal: AbortSignal.timeout(requestTimeoutMs) };
    if (options.method !== 'GET') return send();
    return sendConditionally(cache, `${account} ${octokit.request.endpoint.parse(options).url}`, options, send);
  }

  octokit.hook.wrap('request', async (request, options) => {
    const send = async (): Promise<ApiResponse> => {
      try {
        const response = await request(options);
        connection.onResponse?.(options.method, response.status);
        return response;
      } catch (error) {
        if (isRequestFailure(error)) connection.onResponse?.(options.method, error.status);
        throw error;
      }
    };
    const route = `${account} ${options.method} ${options.url.replace(/\?.*/, '')}`;
    const delays = isRepeatable(options) ? [...retryDelaysMs] : [];
    let { renew } = identity;
    let tokenDelays: number[] | undefined;
    for (;;) {
      try {
        const response = await attempt(options, send);
        connection.strikes.delete(route);
        return response;
      } catch (error) {
        if (!isRequestFailure(error)) throw error;
        await throwIfLimited(connection, account, route, error);
        const isUnknownToken = error.status === 401;
        if (isUnknownToken) tokenDelays ??= (await identity.isNew?.()) ? [...newTokenDelaysMs] : [];
        if (isUnknownToken && tokenDelays?.length) {
          await sleep(tokenDelays.shift());
        } else if (isUnknownToken && renew) {
          renew();
          [renew, tokenDelays] = [undefined, undefined];
        } else if (error.status >= 500 && delays.length > 0) {
          await sleep(delays.shift());
        } else {
          throw explainFailure(error, identity.source);
        }
      }
    }
  });
  return octokit;
}

function onlyReads({ method, request }: ApiRequest): boolean {
  return method === 'GET' || request.onlyReads === true;
}

function isRepeatable(options: ApiRequest): boolean {
  if (onlyReads(options)) return true;
  return options.method === 'POST' ? repeatablePosts.test(options.url) : !unrepeatableUpdates.test(options.url);
}
