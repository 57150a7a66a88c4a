import type { Octokit } from '@octokit/rest';
import { LRUCache } from 'lru-cache';
import { isRequestFailure } from './errors.js';

type Endpoint = Parameters<Octokit['request']['endpoint']['parse']>[0];
export type ApiRequest = Endpoint & { url: string; request: NonNullable<Endpoint['request']> };
export type ApiResponse = Awaited<ReturnType<Octokit['request']>>;

/** Answers are kept as text: its size is known, and no caller can change it. */
export type ResponseCache = LRUCache<string, { readonly etag: string; readonly json: string }>;

const maxCharacters = 48_000_000;
export const pageSize = 100;

export function createResponseCache(): ResponseCache {
  return new LRUCache({ maxSize: maxCharacters, sizeCalculation: ({ json }) => json.length });
}

/**
 * Sends a GET with the ETag of its last answer: a 304 does not count against the rate limit.
 * `request.shrink` cuts a large answer down to what its caller reads before it is kept.
 */
export async function sendConditionally(
  cache: ResponseCache,
  key: string,
  options: ApiRequest,
  send: () => Promise<ApiResponse>,
): Promise<ApiResponse> {
  const kept = cache.get(key);
  if (kept) options.headers['if-none-match'] = kept.etag;
  else delete options.headers['if-none-match'];
  try {
    const response = await send();
    const { etag, link } = response.headers;
    const data = options.request.shrink?.(response.data) ?? response.data;
    // A full last page can gain a next page without changing, and a 304 would hide that.
    const mayGrow = Array.isArray(data) && data.length === pageSize && !link?.includes('rel="next"');
    if (etag && !mayGrow && !options.request.once)
      cache.set(key, { etag, json: JSON.stringify({ ...response, headers: { link }, data }) });
    return { ...response, data };
  } catch (error) {
    if (kept && isRequestFailure(error) && error.status === 304) return JSON.parse(kept.json);
    throw error;
  }
}
