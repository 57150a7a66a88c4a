import ts from 'typescript';
import { asConst, type Change, cast } from '../changes.js';
import { mayFit } from '../may-fit.js';
import { promised } from '../names.js';
import type { Fault, Repair } from '../repair.js';
import { isLiteral, type Link, type Misfit } from '../trace.js';
import { annotationFor } from './annotate.js';
import { hasWidened } from './keep-literal.js';

/** Casts just the part whose type is too wide: `inputSchema: convert(shape) as Tool['inputSchema']`. */
export const assertPart: Repair = (fault) => {
  if (!mayBeCast(fault)) return [];
  const literals = fault.misfits.filter((misfit) => hasWidened(misfit, fault));
  const casts = fault.misfits.filter((misfit) => !literals.includes(misfit)).map(castOfPart);
  if (casts.length === 0) return [];
  const narrowed = [...casts, ...literals.map(({ last }) => asConst(last.node))];
  const annotated = [...casts, ...literals.flatMap((misfit) => annotationFor(misfit, fault))];
  return literals.length > 1 ? [annotated, narrowed] : [narrowed];
};

/** Where the part is put into the whole. Further back, the cast would also reach its other uses. */
function castOfPart({ links, last }: Misfit): Change | undefined {
  const places = links.filter(({ depth, node }) => depth === last.depth && !ts.isParenthesizedExpression(node));
  return places.map(castOf).find(Boolean);
}

/** Only on the way into a changed dependency, and not what is plainly wrong. A test's double need not be whole. */
export function mayBeCast(fault: Fault): boolean {
  return fault.misfits.every((misfit) => {
    const { node, actual, expected, isOwned } = misfit.last;
    if (isLiteral(node)) return isOwned && hasWidened(misfit, fault);
    return isOwned && (fault.inTest || mayFit(fault.checker, actual, expected));
  });
}

export function castOf({ node, name, isPromise, isResult }: Link): Change | undefined {
  // A second assertion on one value is the way round the compiler's own check of the first.
  const isFree = ts.isExpression(node) && !isResult && !ts.isAssertionExpression(node);
  return name && isFree ? cast(node, isPromise ? promised(name) : name) : undefined;
}
