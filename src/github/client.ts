import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Octokit } from '@octokit/rest';
import manifest from '#package.json' with { type: 'json' };
import { explainFailure, isRequestFailure, RateLimited, rateLimitWait } from './errors.js';
import { type Pacer, waitToWrite } from './pacer.js';
import { type ApiRequest, type ApiResponse, type ResponseCache, sendConditionally } from './response-cache.js';

/** What all clients of one process share. */
export interface Connection {
  readonly baseUrl: string;
  readonly pacer: Pacer;
  readonly cache: ResponseCache;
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
}

const requestTimeoutMs = 60_000;
const retryDelaysMs = [1000, 4000];
/** Sending one of these twice does no harm. Any other POST may have taken effect before it failed. */
const repeatablePosts = /\/(git\/(trees|commits)|access_tokens)$/;
/** An update of a check run adds its annotations to those that it has. */
const appending = /\/check-runs\/[^/]+$/;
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
    request: { log: { warn: quiet } },
  });

  async function attempt(options: ApiRequest, send: () => Promise<ApiResponse>): Promise<ApiResponse> {
    const writes = options.method !== 'GET' && !options.url.endsWith('/access_tokens');
    const cancelled = writes ? writeSignals.getStore() : undefined;
    if (paced && writes) await waitToWrite(pacer, account, notifyingPosts.test(options.url), cancelled);
    const paused = await pacer.pausedFor(account);
    if (paused > 0) throw new RateLimited(paused);
    await options.request.precondition?.();
    if (identity.authorization) options.headers.authorization = await identity.authorization();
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
    const repeatable = options.method === 'POST' ? repeatablePosts.test(options.url) : !appending.test(options.url);
    const delays = repeatable ? [...retryDelaysMs] : [];
    let { renew } = identity;
    for (;;) {
      try {
        return await attempt(options, send);
      } catch (error) {
        if (!isRequestFailure(error)) throw error;
        const wait = rateLimitWait(error);
        if (wait !== undefined) {
          await pacer.pause(account, wait);
          throw new RateLimited(wait);
        }
        if (error.status === 401 && renew) {
          renew();
          renew = undefined;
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
