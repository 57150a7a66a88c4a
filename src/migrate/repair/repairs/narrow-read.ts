import ts from 'typescript';
import { type Change, cast } from '../changes.js';
import { membersOf, type Name } from '../names.js';
import type { Fault, Repair } from '../repair.js';

type Access = ts.PropertyAccessExpression | ts.ElementAccessExpression;

/** No such property, a value of unknown type, and no such index. */
const UNREADABLE = [2339, 2551, 2571, 7053, 18046];
const MOST_MEMBERS = 3;

const isAccess = (node: ts.Node): node is Access =>
  ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);

/** Names the member of an SDK's union that is read: `(result.content[0] as TextContent).text`. */
export const narrowRead: Repair = (fault) => {
  const { code, node, checker } = fault;
  if (!UNREADABLE.includes(code)) return [];
  if (ts.isBindingElement(node.parent)) {
    const { initializer } = node.parent.parent.parent;
    const name = initializer && narrowed(checker.getTypeAtLocation(initializer), node.getText(), fault)?.name;
    return name ? [[cast(initializer, name)]] : [];
  }
  const places = placesIn(chainAround(node, checker), fault);
  const [first, ...rest] = places.map(({ at, name, mayLack }) => cast(at, mayLack ? [...name, ' | undefined'] : name));
  const atDeclaration = places[0] && castOfVariable(places[0], checker);
  return [
    [atDeclaration, ...rest],
    [first, ...rest],
  ];
};

/** The accesses of the whole chain, innermost first. One error hides those that follow it. */
function chainAround(node: ts.Node, checker: ts.TypeChecker): Access[] {
  let at = ts.isPropertyAccessExpression(node.parent) ? node.parent : node;
  while ((isAccess(at.parent) || ts.isNonNullExpression(at.parent)) && at.parent.expression === at) at = at.parent;
  const chain: Access[] = [];
  while ((isAccess(at) && !chain.includes(at)) || ts.isNonNullExpression(at)) {
    if (isAccess(at)) chain.unshift(at);
    // A constant that is unreadable as a whole has its fault in the chain that it was read from.
    const isUnknown = checker.getTypeAtLocation(at.expression).flags & ts.TypeFlags.Unknown;
    at = (isUnknown && initializerOf(at.expression, checker)) || at.expression;
  }
  return chain;
}

/** The value of a constant that has no declared type. */
function initializerOf(name: ts.Node, checker: ts.TypeChecker): ts.Expression | undefined {
  const declaration = ts.isIdentifier(name) ? checker.getSymbolAtLocation(name)?.valueDeclaration : undefined;
  if (!declaration || !ts.isVariableDeclaration(declaration) || declaration.type) return undefined;
  return declaration.parent.flags & ts.NodeFlags.Const ? declaration.initializer : undefined;
}

interface Place {
  readonly at: ts.Expression;
  readonly name: Name;
  readonly mayLack: boolean;
}

function placesIn(chain: readonly Access[], fault: Fault): Place[] {
  const { checker, names } = fault;
  const places: Place[] = [];
  let [type, property]: [ts.Type | undefined, ts.Symbol | undefined] = [undefined, undefined];
  for (const access of chain) {
    const key = keyOf(access);
    const place = { at: access.expression, mayLack: access.questionDotToken !== undefined };
    // Until a cast changes it, the compiler's own type is better: it follows the code's guards.
    if (places.length === 0) type = checker.getTypeAtLocation(access.expression);
    if (!type) break;
    if (key !== undefined && property && isLeftOpen(property, checker) && names.owns(property.declarations?.[0])) {
      if (!type.getProperty(key)) places.push({ ...place, name: ['Record<string, unknown>'] });
      break;
    }
    const member: ReturnType<typeof narrowed> = key === undefined ? undefined : narrowed(type, key, fault);
    if (member) places.push({ ...place, name: member.name });
    const owner: ts.Type = member?.type ?? checker.getNonNullableType(type);
    property = key === undefined ? undefined : owner.getProperty(key);
    type = property ? checker.getTypeOfSymbol(property) : owner.getNumberIndexType();
  }
  return places;
}

const isLeftOpen = (property: ts.Symbol, checker: ts.TypeChecker): boolean =>
  Boolean(checker.getTypeOfSymbol(property).flags & ts.TypeFlags.Unknown);

function keyOf(access: Access): string | undefined {
  if (ts.isPropertyAccessExpression(access)) return access.name.text;
  return ts.isStringLiteralLike(access.argumentExpression) ? access.argumentExpression.text : undefined;
}

/** The members of a union that declare a property, where only some do and the SDK has names for them. */
function narrowed(union: ts.Type, key: string, { checker, names }: Fault): { type: ts.Type; name: Name } | undefined {
  const members = membersOf(checker.getNonNullableType(union));
  if (members.every((member) => member.getProperty(key))) return undefined;
  // The repository's own look-alike of a member is read under the SDK's name.
  const having = members.filter((member) => member.getProperty(key) && names.of(member));
  const [type] = having;
  if (!type || having.length > MOST_MEMBERS) return undefined;
  const named = having.map((member) => names.of(member) ?? []);
  return { type, name: named.flatMap((name, index) => (index > 0 ? [' | ', ...name] : name)) };
}

/** One cast where a constant is declared serves all its reads. */
function castOfVariable({ at, name }: Place, checker: ts.TypeChecker): Change | undefined {
  const initializer = initializerOf(at, checker);
  if (!initializer || ts.isAssertionExpression(initializer)) return undefined;
  const type = checker.getTypeAtLocation(initializer);
  const isNullable = checker.getNonNullableType(type) !== type;
  return cast(initializer, isNullable ? [...name, ' | undefined'] : name);
}
