import { diffLines } from 'diff';
import type { Tree } from '../../../../transforms/kit/migration.js';
import { unexcused } from '../../unexcused.js';
import type { CompileError } from './job.js';

type Placed = CompileError & { readonly place: number; readonly kind: number; readonly original: CompileError };

/** From the surest sign that two errors are the same to the weakest. A rewrite may change the line or the type names. */
const SIGNS: readonly (readonly (keyof Placed)[])[] = [
  ['code', 'message', 'lineText'],
  ['code', 'lineText', 'span'],
  ['code', 'message'],
  ['code', 'span'],
  ['lineText', 'span'],
  ['place', 'kind', 'breaks'],
];
/** The ways in which the compiler says that a value does not fit. */
const MISFITS = [2322, 2345, 2353, 2375, 2379, 2559, 2719, 2739, 2740, 2741, 2769, 2820, 4104];

export const isMisfit = (code: number): boolean => MISFITS.includes(code);

/** The errors after that no error before accounts for. Each old error excuses one new one, in its own file. */
export function newErrors(
  before: readonly CompileError[],
  after: readonly CompileError[],
  trees: Readonly<Record<'before' | 'after', Tree>>,
): CompileError[] {
  const files = new Set(before.map(({ file }) => file));
  const places = new Map([...files].map((file) => [file, placesOf(trees.before.read(file), trees.after.read(file))]));
  const placed = (errors: readonly CompileError[], side: 'before' | 'after'): Placed[] =>
    errors.map((error) => ({
      ...error,
      original: error,
      place: places.get(error.file)?.[side][error.line - 1] ?? error.line,
      kind: isMisfit(error.code) ? 0 : error.code,
    }));
  return unexcused(placed(before, 'before'), placed(after, 'after'), SIGNS).map(({ original }) => original);
}

/** A number for each line of both texts: the same for a line that stayed, and for all lines of one rewritten stretch. */
function placesOf(old = '', next = ''): Record<'before' | 'after', number[]> {
  const places: ReturnType<typeof placesOf> = { before: [], after: [] };
  let place = 0;
  for (const { added, removed, count } of diffLines(old, next)) {
    for (let index = 0; index < count; index++) {
      const own = added || removed ? place : place + 1;
      if (!added) places.before.push(own);
      if (!removed) places.after.push(own);
      if (!added && !removed) place += 2;
    }
  }
  return places;
}
