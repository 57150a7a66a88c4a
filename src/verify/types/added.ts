import type { TypeFault } from './job.js';

/** From the surest sign that two errors are the same to the weakest. A rewrite may change the line or the type names. */
const SIGNS: readonly (readonly (keyof TypeFault)[])[] = [
  ['code', 'message', 'lineText'],
  ['code', 'lineText', 'span'],
  ['code', 'message'],
  ['code', 'span'],
  ['lineText', 'span'],
];

/** The errors after that no error before accounts for. Each old error excuses one new one, in its own file. */
export function addedFaults(before: readonly TypeFault[], after: readonly TypeFault[]): TypeFault[] {
  let [old, added] = [[...before], [...after]];
  for (const fields of SIGNS) {
    const keyOf = (fault: TypeFault): string => JSON.stringify([fault.file, ...fields.map((field) => fault[field])]);
    const unmatched = new Map<string, TypeFault[]>();
    for (const fault of old) unmatched.set(keyOf(fault), [...(unmatched.get(keyOf(fault)) ?? []), fault]);
    added = added.filter((fault) => !unmatched.get(keyOf(fault))?.shift());
    old = [...unmatched.values()].flat();
  }
  return added;
}
