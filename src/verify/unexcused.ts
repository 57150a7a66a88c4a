import { groupBy } from '../group-by.js';

/**
 * The items after that no item before accounts for. Each old one excuses one new one in its own file: one that has
 * the same fields for one of `signs`, which go from the surest sign that two are the same to the weakest.
 */
export function unexcused<Item extends { readonly file?: string }>(
  before: readonly Item[],
  after: readonly Item[],
  signs: readonly (readonly (keyof Item)[])[],
): Item[] {
  let [old, added] = [[...before], [...after]];
  for (const fields of signs) {
    const keyOf = (item: Item): string => JSON.stringify([item.file, ...fields.map((field) => item[field])]);
    const unmatched = new Map(groupBy(old, keyOf).map((items): [string, Item[]] => [keyOf(items[0]), items]));
    added = added.filter((item) => !unmatched.get(keyOf(item))?.shift());
    old = [...unmatched.values()].flat();
  }
  return added;
}
