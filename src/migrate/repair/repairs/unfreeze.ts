import { isConstAssertion, withoutConst } from '../changes.js';
import type { Repair } from '../repair.js';

/** Takes off an `as const` that only makes a list read-only, where a plain list is asked for. */
export const unfreeze: Repair = ({ misfits }) => [
  misfits.map(({ last: { node } }) => (isConstAssertion(node) ? withoutConst(node) : undefined)),
];
