import { PassingFault } from '../user-error.js';

export function registryFault(cause: string): PassingFault {
  return new PassingFault(
    `Packages could not be fetched (${cause}), so nothing was changed. Try again later, or do without the lockfile and the checks: --no-lockfile --no-verify.`,
  );
}
