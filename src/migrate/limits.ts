import { UserError } from '../user-error.js';

const MB = 1024 * 1024;

/** Set well above what real repositories bring. `docs/cli.md` states them. */
export const LIMITS = {
  /** Files in a folder, not counting ignored ones. */
  files: 200_000,
  /** Folders within folders. */
  depth: 100,
  /** A larger source file is not parsed or edited. */
  editableBytes: 2 * MB,
  /** A larger file is not read at all. Lockfiles come nearest. */
  readableBytes: 100 * MB,
  /** For one job in a child process. */
  jobMinutes: 20,
  jobMemoryMb: 3072,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / MB)} MB`;
}

/** For the `catch` of a run of rules. The TypeScript checker recurses once for each link of a chain. */
export function refuseDeepCode(error: unknown): never {
  if (!(error instanceof RangeError && error.message.includes('call stack'))) throw error;
  throw new UserError(
    'A file that reaches the SDK passes a value on too deeply to follow, through many hundreds of variables or calls. If a tool wrote it, list it under ignorePaths in .github/sdkshift.yml; else shorten the chain. Then run again.',
  );
}
