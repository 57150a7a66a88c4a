import type { Caller, Repo, State } from './state.js';

export interface Reply {
  status: number;
  /** A buffer is sent as it is; anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface Call<Body> {
  state: State;
  caller: Caller;
  url: URL;
  accept: string;
  query: Record<string, string>;
  body: Body;
  param(name: string): string;
  /** For routes under `/repos/{owner}/{repo}`. */
  readonly repo: Repo;
}

export interface Route {
  /** As GitHub's description spells it: `GET /repos/{owner}/{repo}`. */
  endpoint: string;
  /** `nothing`, `app` for the app's JWT, `token` for any token, or a permission: `issues:write`, `issues|pull_requests:read`. */
  needs: string;
  handle(call: Call<unknown>): Reply;
}

/** `Body` is what GitHub's description lets through, as far as the handler reads it. */
export function route<Body>(endpoint: string, needs: string, handle: (call: Call<Body>) => Reply): Route {
  return { endpoint, needs, handle };
}

export class HttpError extends Error {
  readonly reply: Reply;

  constructor(
    status: number,
    message: string,
    { errors, headers }: { errors?: unknown[]; headers?: Reply['headers'] } = {},
  ) {
    super(message);
    this.reply = { status, headers, body: { message, errors, status: String(status) } };
  }
}

export const ok = (body: unknown): Reply => ({ status: 200, body });
export const created = (body: unknown): Reply => ({ status: 201, body });
export const noContent: Reply = { status: 204 };

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new HttpError(404, 'Not Found');
  return value;
}

export function invalid(resource: string, message: string): HttpError {
  return new HttpError(422, 'Validation Failed', { errors: [{ resource, code: 'custom', message }] });
}

export function checkLength(field: string, text: string | null | undefined, limit = 65_536): void {
  if ([...(text ?? '')].length > limit) throw invalid(field, `${field} is too long (maximum is ${limit} characters)`);
}

/** One page of a list. With `key`, in the `{ total_count, [key] }` form of some endpoints. */
export function page<T>(
  { url, query }: Call<unknown>,
  items: readonly T[],
  view: (item: T) => unknown = (item) => item,
  key?: string,
): Reply {
  const size = Math.min(Number(query.per_page) || 30, 100);
  const current = Number(query.page) || 1;
  const last = Math.ceil(items.length / size);
  const shown = items.slice((current - 1) * size, current * size).map((item) => view(item));

  const targets = {
    ...(current < last && { next: current + 1, last }),
    ...(current > 1 && { prev: current - 1, first: 1 }),
  };
  const links = Object.entries(targets).map(([relation, number]) => {
    const target = new URL(url);
    target.searchParams.set('page', String(number));
    return `<${target}>; rel="${relation}"`;
  });
  return {
    status: 200,
    body: key ? { total_count: items.length, [key]: shown } : shown,
    headers: links.length > 0 ? { link: links.join(', ') } : {},
  };
}
