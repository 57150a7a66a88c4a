import { namesTakenBy } from '../kit/imports/picks.js';
import { moduleUsesOf } from '../kit/imports/statements.js';
import type { SourceFile } from '../kit/source-file.js';
import type { Node } from '../kit/syntax.js';
import { homeOf, moduleOf, V1_SPECIFIER } from './routing.js';

export interface RemovedName {
  /** Such as `client/websocket`. */
  readonly module: string;
  readonly name: string;
  readonly node: Node;
}

/** The names that a file takes from v1, in any import form, and that v2 does not have. */
export function removedNamesIn(file: SourceFile): RemovedName[] {
  return moduleUsesOf(file)
    .filter(({ specifier }) => V1_SPECIFIER.test(specifier))
    .flatMap((use) =>
      (namesTakenBy(use) ?? [])
        .filter(({ name }) => !homeOf(file, use.specifier, name))
        .map((pick) => ({ ...pick, module: moduleOf(use.specifier) })),
    );
}
