import type { Home } from '../../kit/js/rewrite/imports/editor.js';
import type { Pick } from '../../kit/js/rewrite/imports/picks.js';
import { namesTakenBy } from '../../kit/js/rewrite/imports/picks.js';
import { type ModuleUse, moduleUsesOf } from '../../kit/js/rewrite/imports/statements.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { V1_SPECIFIER } from '../../mcp/targets.js';
import { homeOf, moduleOf } from './homes.js';

interface V1Name extends Pick {
  readonly use: ModuleUse;
  /** Such as `client/websocket`. */
  readonly module: string;
  readonly home: Home | undefined;
}

/** The names that a file takes from v1, in any import form. */
export const v1NamesIn = (file: SourceFile): V1Name[] =>
  moduleUsesOf(file)
    .filter(({ specifier }) => V1_SPECIFIER.test(specifier))
    .flatMap((use) =>
      (namesTakenBy(use) ?? []).map((pick) => ({
        ...pick,
        use,
        module: moduleOf(use.specifier),
        home: homeOf(file, use.specifier, pick.name),
      })),
    );

/** Those that v2 does not have. */
export const removedNamesIn = (file: SourceFile): V1Name[] => v1NamesIn(file).filter(({ home }) => !home);
