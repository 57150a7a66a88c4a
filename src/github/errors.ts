import { PassingFault, UserError } from '../user-error.js';

/** GitHub refused a request or could not be reached. It holds no header, so it is safe to log. */
export class GitHubError extends UserError {
  constructor(
    message: string,
    readonly status: number,
    /** Whether the request was to change something. */
    readonly writing = false,
  ) {
    super(message);
  }
}

export class RateLimited extends UserError {
  constructor(readonly waitMs: number) {
    super(`GitHub's rate limit is used up. Try again in ${Math.ceil(waitMs / 1000)} s.`);
  }
}

/** The installation is suspended or gone, or the repository is no longer part of it. */
export class AccessLost extends UserError {}

/** Someone pushed between our last look at a branch and our write to it. */
export class BranchMoved extends UserError {}

/** A rule of the repository does not allow this branch, this commit or a forced update. */
export class BranchRefused extends UserError {}

/** GitHub keeps refusing us, however long we wait. */
export class LimitPersists extends UserError {}

export function hasStatus(error: unknown, ...statuses: readonly number[]): error is GitHubError {
  return error instanceof GitHubError && statuses.includes(error.status);
}

/** Whether looking again later may succeed with nobody mending anything. */
export function isTransient(error: unknown): boolean {
  return (
    error instanceof PassingFault ||
    error instanceof BranchMoved ||
    (error instanceof GitHubError && error.status >= 500)
  );
}

/** Resolves to undefined where GitHub answers with one of `statuses`. */
export async function ignoreStatus<T>(statuses: readonly number[], request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasStatus(error, ...statuses)) return undefined;
    throw error;
  }
}

/** What Octokit throws. A network failure has status 500 and no response. */
export interface RequestFailure extends Error {
  readonly status: number;
  readonly request: { readonly method: string; readonly url: string };
  readonly response?: { readonly headers: Readonly<Record<string, string | number | undefined>> };
}

export function isRequestFailure(error: unknown): error is RequestFailure {
  return error instanceof Error && error.name === 'HttpError';
}

/** No permission of the token makes up for this setting, though GitHub's answer names one. */
const actionsSetting =
  ' Switch on "Allow GitHub Actions to create and approve pull requests" under Settings → Actions → General, in the repository and its organisation.';

/** `credential` names the variables to check when GitHub does not know us. */
export function explainFailure(
  { status, message, request, response }: RequestFailure,
  credential: string,
): GitHubError {
  const { origin, pathname } = new URL(request.url);
  const said = message
    .replace(/ - https?:\S+$/, '')
    .replace(/\s+/g, ' ')
    .slice(0, 400);
  if (!response) {
    return new GitHubError(`Cannot reach ${origin} (${said}). Check the network and GITHUB_API_URL.`, status);
  }
  if (status === 401) {
    return new GitHubError(`GitHub refused the credentials (${said}). Check ${credential}.`, status);
  }
  const writing = request.method !== 'GET';
  const permission = status === 403 && response.headers['x-accepted-github-permissions'];
  // GitHub answers a write that it does not allow as if there were nothing there.
  const unwritable = status === 404 && writing ? ' Check that the credentials may write to the repository.' : '';
  const granted = permission ? ` Grant the permission ${permission}.` : unwritable;
  const cure = /Actions is not permitted to create/i.test(said) ? actionsSetting : granted;
  const answer = `GitHub answered ${status} to ${request.method} ${pathname}: ${said.replace(/\.$/, '')}.`;
  return new GitHubError(answer + cure, status, writing);
}

export function isAccessLost(error: unknown): boolean {
  const blocked = hasStatus(error, 403) && /suspended|access blocked|archived|been disabled/i.test(error.message);
  return error instanceof AccessLost || (hasStatus(error, 404, 451) && !error.writing) || blocked;
}

/** Whether the fault lies beyond the migration at hand, so that going on to the next has no point. */
export function affectsWholeRepository(error: unknown): boolean {
  return isTransient(error) || affectsEveryRepository(error) || isAccessLost(error);
}

export function affectsEveryRepository(error: unknown): boolean {
  return error instanceof RateLimited || error instanceof LimitPersists || hasStatus(error, 401);
}
