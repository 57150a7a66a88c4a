import ts from 'typescript';
import { descendants } from '../../../verify/checks/types/imports.js';
import { annotation, type Change, isConstAssertion, withoutConst } from '../changes.js';
import { promised } from '../names.js';
import type { Fault, Repair } from '../repair.js';
import { hasBody, isVariable } from '../sources.js';
import type { Link, Misfit } from '../trace.js';

/** Declares the type that is asked for on the variable or function in which a value is written. */
export const annotate: Repair = (fault) => [fault.misfits.flatMap((misfit) => annotationFor(misfit, fault))];

export function annotationFor({ links, last }: Misfit, fault: Fault): (Change | undefined)[] {
  const holder = links.findLast((link) => isHolder(link, fault));
  if (!holder?.name) return [undefined];
  const { node, name, isPromise } = holder;
  if (!hasBody(node) && !isVariable(node)) return [undefined];
  if (node.type && !namesOnlyLibraries(node.type, fault)) return [undefined];
  // The annotation now keeps the literals narrow.
  const thawed = isConstAssertion(last.node) ? [withoutConst(last.node)] : [];
  return [annotation(node, isPromise ? promised(name) : name), ...thawed];
}

function isHolder({ node, name, isResult, isOwned, expected }: Link, { names }: Fault): boolean {
  const isPublic = name?.some((part) => typeof part !== 'string') || names.of(expected);
  return Boolean(isOwned && isPublic && (isResult || (isVariable(node) && ts.isIdentifier(node.name))));
}

/** A wider type of the SDK's may give way. The repository's own types are its owner's to change. */
export function namesOnlyLibraries(type: ts.TypeNode, { checker, names }: Fault): boolean {
  const references = descendants(type)
    .filter(ts.isTypeReferenceNode)
    .filter(({ typeName }) => typeName.getText() !== 'Promise');
  return (
    references.length > 0 &&
    references.every(({ typeName }) => {
      const symbol = checker.getSymbolAtLocation(typeName);
      return (
        symbol && symbol.flags & ts.SymbolFlags.Alias && names.owns(checker.getAliasedSymbol(symbol).declarations?.[0])
      );
    })
  );
}
