import ts from 'typescript';
import { type Change, constraint } from '../changes.js';
import { plainName } from '../names.js';
import type { Fault, Repair } from '../repair.js';
import { namesOnlyLibraries } from './annotate.js';

const UNMET_CONSTRAINT = 2344;

/** Gives a type parameter the constraint of the SDK's generic that it is handed to: `<Input extends Schema>`. */
export const restateConstraint: Repair = (fault) => [[fault.code === UNMET_CONSTRAINT ? restated(fault) : undefined]];

function restated(fault: Fault): Change | undefined {
  const { node, checker, names } = fault;
  const [argument, generic] = [node.parent, node.parent.parent];
  if (!ts.isTypeReferenceNode(argument) || !ts.isTypeReferenceNode(generic)) return undefined;
  const parameter = checker.getSymbolAtLocation(node)?.declarations?.find(ts.isTypeParameterDeclaration);
  if (!parameter || (parameter.constraint && !namesOnlyLibraries(parameter.constraint, fault))) return undefined;

  const symbol = checker.getSymbolAtLocation(generic.typeName);
  const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const declaration = target?.declarations?.find(
    (each) => ts.isTypeAliasDeclaration(each) || ts.isInterfaceDeclaration(each),
  );
  const asked = declaration?.typeParameters?.[generic.typeArguments?.indexOf(argument) ?? -1]?.constraint;
  if (!asked || !names.owns(declaration)) return undefined;
  const type = checker.getNonNullableType(checker.getTypeFromTypeNode(asked));
  const name = names.of(type) ?? plainName(type, checker);
  return name && constraint(parameter, name);
}
