import ts from 'typescript';
import { type Change, cast } from '../changes.js';
import { type Name, promised } from '../names.js';
import type { Fault, Repair } from '../repair.js';
import { type Misfit, memberFor } from '../trace.js';
import { mayBeCast } from './assert-part.js';

/** Casts a whole handler, whose result is declared or comes through a wrapper. */
export const assertFunction: Repair = (fault) =>
  mayBeCast(fault) ? [fault.misfits.map((misfit) => wholeFunction(misfit, fault))] : [];

/** It keeps the parameters that it takes. */
function wholeFunction({ links: [first] }: Misfit, { checker, names }: Fault): Change | undefined {
  const [own, asked] = [first?.actual.getCallSignatures()[0], first?.expected.getCallSignatures()[0]];
  if (!first || !own || !asked || ts.isAssertionExpression(first.node)) return undefined;
  const given = checker.getAwaitedType(own.getReturnType());
  const wanted = checker.getAwaitedType(asked.getReturnType());
  if (!given || !wanted) return undefined;
  const result = names.of(wanted) ?? names.of(memberFor(first.node, given, wanted, checker));
  const parameters = asked.parameters.slice(0, own.parameters.length).map((parameter, index): Name | undefined => {
    const type = names.of(checker.getTypeOfSymbol(parameter));
    return type && [index > 0 ? ', ' : '', `${parameter.name}: `, ...type];
  });
  if (!result || !parameters.every((parameter) => parameter !== undefined)) return undefined;
  return cast(first.node, [
    '(',
    ...parameters.flat(),
    ') => ',
    ...(given === own.getReturnType() ? result : promised(result)),
  ]);
}
