import { lstatSync } from 'node:fs';
import { join } from 'node:path';

export const JOURNAL = '.sdkshift-writing';
export const JOURNAL_OF_FINISHED = '.sdkshift-written';

/** The name of the journal that a killed write left in the folder, if one did. */
export function journalIn(dir: string): string | undefined {
  return [JOURNAL, JOURNAL_OF_FINISHED].find((name) => lstatSync(join(dir, name), { throwIfNoEntry: false }));
}
