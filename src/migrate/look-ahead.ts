import type { Finding, MigrationInput, Transform } from '../../transforms/kit/migration.js';
import { refuseDeepCode } from './limits.js';
import { findingsOnInputLines } from './line-map.js';

/** What will need a person in the files that stay on the old SDK, once they can move. `known` names their causes. */
export async function findingsAhead(
  transform: Transform,
  input: MigrationInput,
  known: readonly Finding[],
): Promise<Finding[]> {
  const ahead = await transform.migrate({ ...input, lookAhead: true }).catch(refuseDeepCode);
  const isKnown = ({ file, line }: Finding): boolean => known.some((each) => each.file === file && each.line === line);
  return findingsOnInputLines(ahead, input.tree).filter(
    (each) => each.severity !== 'info' && input.tree.read(each.file) !== undefined && !isKnown(each),
  );
}
