// npm, Bun and Yarn 2 take the lockfile's word for a git or URL dependency. pnpm and Yarn 1 download it even to write a
// lockfile, so they get an empty local package in its place, and its entry is put back afterwards.

/** Edits the manager's files, by tree path, and returns what undoes that in the lockfile that it writes. */
export type StandIn = (files: Map<string, string>, dir: string, lockfile: string) => (fresh: string) => string;

export const NAME = 'sdkshift-stand-in';
