/** A failure that the user can mend. Its message gives the cause and the cure, and is shown with no stack. */
export class UserError extends Error {
  override readonly name: string = 'UserError';
}

/** A command that was called wrongly: exit code 2. */
export class UsageError extends UserError {
  override readonly name: string = 'UsageError';
}

/** A failure that may pass by itself, such as a registry's outage. It says nothing of the repository, so it is no result. */
export class PassingFault extends UserError {
  override readonly name: string = 'PassingFault';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}
