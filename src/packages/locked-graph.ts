/** What a reader of lockfiles tells of one entry. Keys are the reader's own. */
export interface LockedEntry {
  readonly name: string;
  readonly version?: string;
  /** The entries that it cannot do without. */
  readonly needs: readonly (string | undefined)[];
}

/** Gives the versions of `name` that are installed for the sake of the entry at `key`. */
export type VersionsBeneath = (key: string, name: string) => string[];

export function lockedGraph(read: (key: string) => LockedEntry | undefined): VersionsBeneath {
  const entries = new Map<string, LockedEntry | undefined>();
  const entryAt = (key: string | undefined): LockedEntry | undefined => {
    if (key === undefined) return undefined;
    if (!entries.has(key)) entries.set(key, read(key));
    return entries.get(key);
  };
  return (key, name) => {
    const reached = new Set(entryAt(key)?.needs);
    const versions = new Set<string>();
    for (const each of reached) {
      const entry = entryAt(each);
      if (entry?.name === name && entry.version) versions.add(entry.version);
      for (const next of entry?.needs ?? []) reached.add(next);
    }
    return [...versions];
  };
}
