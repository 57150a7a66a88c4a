import type TS from 'typescript';
import { endOf, startOf } from '../../kit/edits.js';
import type { Project } from '../../kit/js/project/project.js';
import { append, FUNCTIONS, is, isCall, type Node, parentOf } from '../../kit/js/syntax/nodes.js';
import { fileOf, perFile, perProject } from '../../kit/js/syntax/source-file.js';
import { SDK } from '../targets.js';
import { isData, type Shape, shapesNamed, unique } from './schema.js';

// What the checker says, against the 0.3 declarations.

export interface Typed {
  readonly shapes: Shape[];
  /** The object literals from which the type was inferred. */
  readonly literals: Node[];
  /** Object types that the repository declares itself. */
  readonly own: TS.Type[];
  /** It is a `Partial` of its shape. */
  readonly partial: boolean;
  /** A record of `any` or `unknown`, which takes every object. */
  readonly record: boolean;
  /** `any` or `unknown`, as written or inferred. */
  readonly loose: boolean;
  /** A type parameter that asks for nothing. */
  readonly generic: boolean;
  /** The checker could not tell: the type comes from a package that it does not read. */
  readonly unresolved: boolean;
}

const UTILITY = /^(Partial|Required|Readonly|Pick|Omit)$/;
const STREAM = /^(Async)?(Generator|Iterable|IterableIterator)$/;
const MAX_DEPTH = 3;

/** The `Partial`, `Pick` or the like that made a type, and what from. An alias of the repository's own hides both. */
function utilityOf(
  { typeChecker }: Project,
  { aliasSymbol, aliasTypeArguments }: TS.Type,
): [name: string, subject?: TS.Type] {
  if (UTILITY.test(aliasSymbol?.name ?? '')) return [aliasSymbol?.name ?? '', aliasTypeArguments?.[0]];
  const { ts, checker } = typeChecker.load();
  const alias = aliasSymbol?.declarations?.[0];
  const written =
    alias && ts.isTypeAliasDeclaration(alias) && ts.isTypeReferenceNode(alias.type) ? alias.type : undefined;
  const [name, subject] = [written?.typeName.getText() ?? '', written?.typeArguments?.[0]];
  return [name, UTILITY.test(name) && subject ? checker.getTypeFromTypeNode(subject) : undefined];
}

const described = perProject(() => new Map<TS.Type | undefined, Typed>());

function describeType(project: Project, whole: TS.Type | undefined): Typed {
  const known = described(project).get(whole);
  if (known) return known;
  const { typeChecker } = project;
  const { ts, checker } = typeChecker.load();
  const [shapes, literals, own]: [Shape[], Node[], TS.Type[]] = [[], [], []];

  let [partial, record] = [false, false];

  const visit = (given: TS.Type, suffix: string, depth: number): void => {
    const type = given.isTypeParameter() ? checker.getBaseConstraintOfType(given) : given;
    if (!type || depth > MAX_DEPTH) return;
    if (type.isUnion()) return type.types.forEach((member) => void visit(member, suffix, depth));
    if (type.isIntersection()) {
      const members = type.types.filter((member) => describeType(project, member).shapes.length > 0);
      return (members.length > 0 ? members : type.types).forEach((member) => void visit(member, suffix, depth));
    }
    if (!(type.flags & ts.TypeFlags.Object)) return;
    const { symbol } = type;
    const [utility, subject] = utilityOf(project, type);
    if (subject) {
      partial ||= utility === 'Partial';
      return visit(subject, suffix, depth + 1);
    }
    const [argument] = (type as TS.TypeReference).target ? checker.getTypeArguments(type as TS.TypeReference) : [];
    if (argument && /^Promise(Like)?$/.test(symbol?.name ?? '')) return visit(argument, suffix, depth + 1);
    const declaration = symbol?.declarations?.[0];
    if (declaration && ts.isObjectLiteralExpression(declaration)) {
      const literal = suffix === '' ? writtenAt(project, declaration) : undefined;
      return void (literal && literals.push(literal));
    }
    const item = STREAM.test(symbol?.name ?? '') ? argument : (type.getNumberIndexType() ?? type.getStringIndexType());
    record ||= item !== undefined && (item === checker.getAnyType() || item === checker.getUnknownType());
    if (item) return visit(item, `${suffix}[]`, depth + 1);
    if (typeChecker.declares(SDK, symbol)) {
      // A class's own type, as against its instances', has a prototype.
      if (!type.getProperty('prototype')) shapes.push(...shapesNamed(symbol.name + suffix));
      return;
    }
    const declared = symbol && checker.getDeclaredTypeOfSymbol(symbol);
    const bases =
      declared?.isClassOrInterface() && !type.getProperty('prototype') ? checker.getBaseTypes(declared) : [];
    const inherited = bases.flatMap((base) => describeType(project, base).shapes);
    if (inherited.length > 0) shapes.push(...inherited.map((shape) => shape + suffix));
    else if (declaration && typeChecker.pathOf(declaration.getSourceFile()) && type.getCallSignatures().length === 0)
      own.push(type);
  };
  if (whole) visit(whole, '', 0);
  const vague = !whole || (whole.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) !== 0;
  const loose = whole === checker.getAnyType() || whole === checker.getUnknownType();
  const generic = whole?.isTypeParameter() === true && !whole.getConstraint();
  const unresolved = vague && !loose;
  const typed = { generic, shapes: unique(shapes), literals, own, partial, record, loose, unresolved };
  described(project).set(whole, typed);
  return typed;
}

/** The SDK data that the fields of the repository's own types hold, a few levels down. */
export function shapesInside(project: Project, { own }: Typed, depth = 0): Shape[] {
  const { checker } = project.typeChecker.load();
  const fields = own
    .flatMap((type) => type.getProperties())
    .map((field) => describeType(project, checker.getTypeOfSymbol(field)));
  const direct = fields.flatMap(({ shapes }) => shapes).filter(isData);
  return direct.length > 0 || depth === 1
    ? unique(direct)
    : fields.flatMap((field) => shapesInside(project, field, depth + 1));
}

const nodesByEnd = perFile((file) => {
  const byEnd = new Map<number, Node[]>();
  for (const node of file.find('ObjectExpression', 'TSTypeLiteral', ...FUNCTIONS)) append(byEnd, endOf(node), node);
  return byEnd;
});

/** Our node for a literal or a function of the checker's. An `export` before a function is part of it there. */
function writtenAt(project: Project, declaration: TS.Node): Node | undefined {
  const path = project.typeChecker.pathOf(declaration.getSourceFile());
  const file = path === undefined ? undefined : project.file(path);
  return (
    file &&
    nodesByEnd(file)
      .get(declaration.end)
      ?.find((node) => startOf(node) >= declaration.getStart())
  );
}

const types = new WeakMap<Node, TS.Type | undefined>();

export function rawType(node: Node): TS.Type | undefined {
  if (!types.has(node)) types.set(node, fileOf(node).project.typeChecker.typeOf(node));
  return types.get(node);
}

export const typeAt = (node: Node): Typed => describeType(fileOf(node).project, rawType(node));

/** The type that the place where an expression stands asks for. */
export const expectedAt = (node: Node): Typed => describeType(fileOf(node).project, contextualType(node));

export function contextualType(node: Node): TS.Type | undefined {
  const { typeChecker } = fileOf(node).project;
  const { ts, checker } = typeChecker.load();
  const found = typeChecker.nodeOf(node);
  return found && ts.isExpression(found) ? checker.getContextualType(found) : undefined;
}

/** The type that a name or a member was declared with, before any narrowing. */
export function declaredAt(node: Node): Typed {
  const { project } = fileOf(node);
  const { checker } = project.typeChecker.load();
  const found = project.typeChecker.nodeOf(node);
  const symbol = found && checker.getSymbolAtLocation(found);
  if (symbol) return describeType(project, checker.getTypeOfSymbol(symbol));
  const indexed = is(node, 'MemberExpression', 'OptionalMemberExpression') && node.computed;
  return indexed
    ? { ...typeAt(node), shapes: typeAt(node.object).shapes.map((shape) => shape.replace('[]', '')) }
    : typeAt(node);
}

/** The functions of the repository that a call runs, given the expression that is called. */
export function calleesOf(callee: Node): Node[] {
  const { project, typed } = fileOf(callee);
  const followed = project.flow.functions(callee);
  if (followed.length > 0 || !typed || !isCall(parentOf(callee))) return followed;
  const declarations = rawType(callee)
    ?.getNonNullableType()
    .getCallSignatures()
    .flatMap(({ declaration }) => declaration ?? []);
  return (declarations ?? []).flatMap((declaration) => writtenAt(project, declaration) ?? []);
}
