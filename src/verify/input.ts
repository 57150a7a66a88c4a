import type { Migration, Tree } from '../../transforms/kit/migration.js';
import type { WireProbe } from '../../transforms/kit/wire.js';

export interface VerifyInput {
  /** The folder that `before` was read from. It is only read. */
  readonly dir: string;
  readonly before: Tree;
  /** With the lockfiles refreshed, where they could be. */
  readonly after: Tree;
  readonly changed: readonly string[];
  readonly migrations: readonly { readonly migration: Migration; readonly wire?: WireProbe }[];
  /** How to start the server, from the repository's root, in place of looking for its entry. */
  readonly command?: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly onProgress?: (text: string) => void;
}
