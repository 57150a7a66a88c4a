import { AccessLost, hasStatus, isTransient, RateLimited } from '../github/errors.js';

export function isAccessLost(error: unknown): boolean {
  const blocked = hasStatus(error, 403) && /suspended|access blocked|archived|been disabled/i.test(error.message);
  return error instanceof AccessLost || (hasStatus(error, 404, 451) && !error.writing) || blocked;
}

/** Whether the fault lies beyond the migration at hand, so that going on to the next has no point. */
export function endsVisit(error: unknown): boolean {
  return isTransient(error) || error instanceof RateLimited || isAccessLost(error) || hasStatus(error, 401);
}
