import ts from 'typescript';
import { type Change, cast, isConstAssertion } from '../changes.js';
import type { Repair } from '../repair.js';
import type { Link, Misfit } from '../trace.js';
import { castOf, mayBeCast } from './assert-part.js';

/** Casts a value where it is handed to the SDK, or else the literal that holds it there. */
export const assertBoundary: Repair = (fault) => {
  const { misfits } = fault;
  if (!mayBeCast(fault)) return [];
  const outwards = (steps: number): (Change | undefined)[] =>
    misfits.map((misfit) => {
      const places = placesOf(misfit);
      const place = places[Math.max(0, places.length - 1 - steps)];
      return place && castOf(place);
    });
  return [outwards(0), outwards(1), outwards(Infinity), misfits.map(frozen)];
};

/** The named values from the whole one down to the first that is not spelt out in place. */
function placesOf({ links }: Misfit): Link[] {
  const isSpeltOut = ({ node }: Link): boolean =>
    ts.isObjectLiteralExpression(node) ||
    ts.isArrayLiteralExpression(node) ||
    ts.isParenthesizedExpression(node) ||
    ts.isConditionalExpression(node) ||
    ts.isFunctionLike(node);
  const entry = links.findIndex((link) => !isSpeltOut(link));
  return links
    .slice(0, entry === -1 ? undefined : entry + 1)
    .filter((link) => link.isOwned && !ts.isParenthesizedExpression(link.node) && castOf(link));
}

/** Read-only lists overlap with no plain type, so an `as const` value that has to stay keeps its own type in the cast. */
function frozen(misfit: Misfit): Change | undefined {
  const place = placesOf(misfit).at(-1);
  if (!place?.name || !ts.isIdentifier(place.node) || !isConstAssertion(misfit.last.node)) return undefined;
  return cast(place.node, [`typeof ${place.node.text} & `, ...place.name]);
}
