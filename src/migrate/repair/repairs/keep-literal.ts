import { asConst } from '../changes.js';
import type { Fault, Repair } from '../repair.js';
import { isLiteral, type Misfit } from '../trace.js';

/** `type: 'text' as const`, where a literal that is right has widened to `string`. */
export const keepLiteral: Repair = (fault) =>
  fault.misfits.every((misfit) => hasWidened(misfit, fault))
    ? [fault.misfits.map(({ last }) => asConst(last.node))]
    : [];

export function hasWidened({ last: { node, expected } }: Misfit, { checker }: Fault): boolean {
  return isLiteral(node) && checker.isTypeAssignableTo(checker.getTypeAtLocation(node), expected);
}
