import ts from 'typescript';
import { groupBy } from '../../group-by.js';

/** A type that changed dependencies export. */
export interface PublicType {
  readonly name: string;
  /** Those that export it, of the ones that the repository imports. */
  readonly modules: readonly string[];
}

/** How to write a type. A string in it has double quotes, which become the file's. */
export type Name = readonly (string | PublicType)[];

export interface Names {
  /** By the exports of the changed dependencies alone: `Tool` or `Tool[]`. */
  of(type: ts.Type): Name | undefined;
  /** Whether a changed dependency declares it. */
  owns(declaration: ts.Node | undefined): boolean;
}

interface Entry extends PublicType {
  readonly type: ts.Type;
}

export const membersOf = (type: ts.Type): readonly ts.Type[] => (type.isUnion() ? type.types : [type]);

/** `modules` are the imported modules of the changed dependencies, by specifier. */
export function namesIn(
  checker: ts.TypeChecker,
  modules: ReadonlyMap<string, ts.Symbol>,
  libraries: readonly string[],
): Names {
  // Types that are made from schemas have lost their aliases, so they are known by their shape.
  const shapeOf = (type: ts.Type): string =>
    membersOf(type)
      .map((member) =>
        member.flags & STRUCTURED
          ? member
              .getProperties()
              .map(({ name }) => name)
              .sort()
              .join()
          : '',
      )
      .sort()
      .join('|');
  let byShape: Map<string, Entry[]> | undefined;
  const known = new Map<ts.Type, Name | undefined>();

  function exported(type: ts.Type): Name | undefined {
    const shape = shapeOf(type);
    if (!/\w/.test(shape)) return undefined;
    byShape ??= new Map(
      groupBy(entriesOf(checker, modules), (entry) => shapeOf(entry.type)).map((group) => [
        shapeOf(group[0].type),
        group,
      ]),
    );
    const alike = byShape.get(shape) ?? [];
    const entry =
      alike.find((each) => each.type === type) ??
      alike.find((each) => isWithDefaults(type, each.type, checker)) ??
      alike.find((each) => checker.isTypeAssignableTo(each.type, type) && checker.isTypeAssignableTo(type, each.type));
    return entry && [{ name: entry.name, modules: entry.modules }];
  }

  function of(type: ts.Type): Name | undefined {
    if (!known.has(type)) {
      const element = checker.isArrayType(type) ? type.getNumberIndexType() : undefined;
      known.set(type, undefined);
      const name = element ? of(element) : exported(type);
      known.set(type, name && element ? [...name, '[]'] : name);
    }
    return known.get(type);
  }

  const owns = (declaration: ts.Node | undefined): boolean =>
    libraries.some((name) => declaration?.getSourceFile().fileName.includes(`/node_modules/${name}/`));
  return { of, owns };
}

/** Whether a type is a generic interface as its bare name gives it. */
function isWithDefaults(type: ts.Type, generic: ts.Type, checker: ts.TypeChecker): boolean {
  const parameters = generic.isClassOrInterface() ? generic.typeParameters : undefined;
  if (!parameters || type.getSymbol() !== generic.getSymbol() || !isReference(type)) return false;
  const given = checker.getTypeArguments(type);
  return parameters.every((parameter, index) => {
    const fallback = parameter.getDefault();
    // A default may be an earlier parameter.
    return fallback && given[index] === (given[parameters.indexOf(fallback)] ?? fallback);
  });
}

const isReference = (type: ts.Type): type is ts.TypeReference => 'target' in type;

const STRUCTURED = ts.TypeFlags.Object | ts.TypeFlags.Intersection;

/** The types that need no arguments, the shortest name first. */
function entriesOf(checker: ts.TypeChecker, modules: ReadonlyMap<string, ts.Symbol>): Entry[] {
  const all = [...modules].flatMap(([module, symbol]) =>
    checker.getExportsOfModule(symbol).flatMap((entry) => {
      const target = entry.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(entry) : entry;
      const declaration = target.declarations?.find(
        (each) => ts.isTypeAliasDeclaration(each) || ts.isInterfaceDeclaration(each),
      );
      const needsArguments = declaration?.typeParameters?.some((parameter) => !parameter.default);
      if (!declaration || needsArguments || entry.name === 'default') return [];
      return { name: entry.name, module, type: checker.getDeclaredTypeOfSymbol(target) };
    }),
  );
  const homes = new Map(
    groupBy(all, ({ name }) => name).map((group) => [group[0].name, group.map(({ module }) => module)]),
  );
  return all
    .map(({ name, type, module }) => ({ name, type, modules: [module, ...(homes.get(name) ?? [])] }))
    .sort((a, b) => a.name.length - b.name.length);
}

/** `string`, `"a" | "b"`: a type that needs no import. */
export function plainName(type: ts.Type, checker: ts.TypeChecker): Name | undefined {
  const { StringLike, NumberLike, BooleanLike, Undefined, Null, EnumLike } = ts.TypeFlags;
  const isPlain = ({ flags }: ts.Type): boolean =>
    Boolean(flags & (StringLike | NumberLike | BooleanLike | Undefined | Null)) && !(flags & EnumLike);
  const text = membersOf(type).every(isPlain)
    ? checker.typeToString(type, undefined, ts.TypeFormatFlags.InTypeAlias)
    : '';
  return text && text.length <= 40 ? [text] : undefined;
}

export const promised = (name: Name): Name => ['Promise<', ...name, '>'];
