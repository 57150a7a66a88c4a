import type { Access } from './access.js';
import { GitHubError, RateLimited } from './errors.js';

interface Failure extends Error {
  readonly errors?: readonly { readonly type?: string; readonly message: string }[];
}

/** GraphQL answers 200 even when it fails, so its errors become those that REST would have given. */
export async function graphql<T>({ octokit }: Access, query: string, variables: object = {}): Promise<T> {
  const writing = query.startsWith('mutation');
  try {
    return await octokit.graphql<T>(query, { ...variables, request: { onlyReads: !writing } });
  } catch (error) {
    if (!isFailure(error)) throw error;
    const [{ type, message } = { message: error.message }] = error.errors ?? [];
    if (type?.startsWith('RATE_LIMIT')) throw new RateLimited(60_000);
    const said = message.replace(/\s+/g, ' ').trim().slice(0, 400).replace(/\.$/, '');
    throw new GitHubError(`GitHub answered: ${said}.`, statusOf(type, message), writing);
  }
}

function isFailure(error: unknown): error is Failure {
  return error instanceof Error && error.name === 'GraphqlResponseError';
}

function statusOf(type: string | undefined, message: string): number {
  if (type === 'FORBIDDEN' || type === 'INSUFFICIENT_SCOPES') return 403;
  if (type === 'NOT_FOUND') return 404;
  return /^Something went wrong/i.test(message) || type === 'INTERNAL' || type === 'SERVICE_UNAVAILABLE' ? 502 : 422;
}
