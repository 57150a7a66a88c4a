/** A failure that the user can mend. Its message gives the cause and the cure, and is shown with no stack. */
export class UserError extends Error {
  override readonly name: string = 'UserError';
}

/** A command that was called wrongly: exit code 2. */
export class UsageError extends UserError {
  override readonly name: string = 'UsageError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
