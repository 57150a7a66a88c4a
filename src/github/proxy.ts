import type { RequestInit, Response } from 'undici';
import { UserError } from '../user-error.js';
import { memoize } from './memoize.js';

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** Node's own `fetch` ignores the proxy that git uses. Undefined where the environment names none for `baseUrl`. */
export function proxiedFetch(env: NodeJS.ProcessEnv, baseUrl: string): Fetch | undefined {
  const read = (name: string): string | undefined => env[name]?.trim() || env[name.toUpperCase()]?.trim() || undefined;
  const given = read(baseUrl.startsWith('https:') ? 'https_proxy' : 'http_proxy') ?? read('all_proxy');
  // A SOCKS proxy is left to git.
  if (!given || /^socks/i.test(given) || isExempt(new URL(baseUrl), read('no_proxy') ?? '')) return undefined;
  const proxy = given.includes('://') ? given : `http://${given}`;
  // It is not quoted, as it may hold a password.
  if (!URL.canParse(proxy))
    throw new UserError('HTTPS_PROXY is not a URL. It should look like http://proxy.example.com:3128.');

  const load = memoize(async () => {
    const { ProxyAgent, fetch } = await import('undici');
    return { fetch, dispatcher: new ProxyAgent(proxy) };
  });
  return async (url, init) => {
    const { fetch, dispatcher } = await load();
    return fetch(url, { ...init, dispatcher });
  };
}

/** As git reads it: a name stands for itself and its subdomains, with or without a leading dot. */
function isExempt({ host, hostname }: URL, noProxy: string): boolean {
  return noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .map((name) => name.replace(/^\*?\./, ''))
    .some((name) => name === '*' || [host, hostname].some((each) => `.${each}`.endsWith(`.${name}`)));
}
