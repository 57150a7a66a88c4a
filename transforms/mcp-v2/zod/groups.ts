import { exportNames, exportOf } from '../../kit/js/analysis/flow/modules.js';
import type { External, Value } from '../../kit/js/analysis/flow/values.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import type { Project } from '../../kit/js/project/project.js';
import { lastMemberFrom } from '../../kit/js/syntax/expressions.js';
import {
  type Call,
  calleeName,
  closest,
  is,
  isClass,
  isFunction,
  keyOf,
  MEMBERS,
  memberOn,
  type Node,
  parentOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import { declarationOf, isBindingName } from '../../kit/js/syntax/scope.js';
import { fileOf, perFile, perText, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile, type Package } from '../../kit/migration.js';
import { isZod } from '../../mcp/registration.js';
import type { SchemaSite } from './sites.js';
import { isZodAt, majorOfValue, pathOf, zod3Calls, zod3Within, zodValues } from './values.js';
import { CONVERTER, zodImporters, zodProviderOf } from './versions.js';

const PARSES = /^((safeP|p)arse(Async)?|spa)$/;

export type Group = ReadonlySet<SourceFile>;

/**
 * Splits the files that handle zod 3 schemas into groups that must share a major, because a schema of one is nested in,
 * typed by or passed to another. Joining too much only moves or adapts more; joining too little would break at run time.
 */
export function groupsOf(
  project: Project,
  sites: readonly SchemaSite[],
  mixing: readonly SourceFile[],
  packages: ReadonlySet<Package | undefined>,
): Group[] {
  const groups = new Map<SourceFile, Set<SourceFile>>();
  const groupOf = (file: SourceFile): Set<SourceFile> => {
    const group = groups.get(file) ?? new Set([file]);
    groups.set(file, group);
    return group;
  };
  const join = (file: SourceFile, others: readonly SourceFile[]): void => {
    const group = groupOf(file);
    for (const other of others) {
      if (group.has(other)) continue;
      for (const member of groupOf(other)) groups.set(member, group.add(member));
    }
  };

  const { graph } = project;
  const inPackages = zodImporters(project)[3].filter((path) => packages.has(zodProviderOf(project, path)));
  const seeds = [...inPackages, ...sites.map(({ call }) => fileOf(call).path)];
  const linked = graph.withImporters(graph.linkedTo(seeds));
  const own = zodImporters(project)[3].flatMap((path) => (linked.has(path) && project.file(path)) || []);
  for (const file of [...own, ...mixing]) groupOf(file);
  for (const barrel of own.filter(exportsZod)) join(barrel, usersOf(barrel));
  const importers = [...graph.withImporters([...groups.keys()].map(({ path }) => path))];
  for (const file of importers.flatMap((path) => project.file(path) ?? [])) groupOf(file);
  for (const { call, parts } of sites) {
    const provider = zodProviderOf(project, fileOf(call).path);
    // A part whose trail is lost may come from any file of the package.
    const suspects = parts.lost
      ? own.filter(({ path }) => !isTestFile(path) && zodProviderOf(project, path) === provider)
      : [];
    join(fileOf(call), [...filesThatMake([...parts.values]), ...suspects]);
  }
  // A test can take a registered shape from a spy, which leaves no trail, and build an object of it.
  for (const test of own.filter(({ path }) => isTestFile(path)).filter(buildsOnCapturedShape)) {
    const tested = graph.withImports([test.path]);
    join(
      test,
      sites.map(({ call }) => fileOf(call)).filter(({ path }) => tested.has(path)),
    );
  }
  // The map grows as files are joined, and the loop reaches those too.
  for (const file of groups.keys()) join(file, [...borrowedFrom(file), ...lentTo(file)]);

  // Nothing says which `parse()` threw the error that `instanceof ZodError` is asked about.
  const files = [...groups.keys()];
  for (const file of files.filter(catchesErrors)) {
    const near = graph.linkedTo([file.path]);
    const throwers = files.filter(
      ({ path }) => near.has(path) || zodProviderOf(project, path) === zodProviderOf(project, file.path),
    );
    const throwing = throwers.flatMap(zod3Calls).filter((call) => /^parse/.test(calleeName(call) ?? ''));
    join(file, filesThatMake(throwing.flatMap(({ callee }) => zodValues(callee))));
  }
  return [...new Set(groups.values())];
}

export const filesThatMake = (values: readonly External[]): SourceFile[] =>
  values.flatMap(({ origin }) => (origin ? fileOf(origin) : []));

function buildsOnCapturedShape(test: SourceFile): boolean {
  const isCaptured = (shape: Node): boolean => sourcesOf(shape).every(({ kind }) => kind !== 'written');
  return zod3Calls(test).some((call) => calleeName(call) === 'object' && call.arguments.slice(0, 1).some(isCaptured));
}

function exportsZod(file: SourceFile): boolean {
  const { flow } = file.project;
  const starred = file.find('ExportAllDeclaration').some(({ source }) => source.value.startsWith('zod'));
  const values = ['default', ...exportNames(flow, file)].flatMap((name) => exportOf(flow, file, name, 'value'));
  return starred || values.some((value) => isZod(value) && !value.origin);
}

/** The files that take zod itself from a file that passes it on. */
function usersOf({ project, path }: SourceFile): SourceFile[] {
  return [...project.graph.withImporters([path])]

    .flatMap((other) => project.file(other) ?? [])
    .filter((file) => !zodImporters(project)[3].includes(file.path))
    .filter((file) => importedNames(file).some((name) => zodValues(name).some(({ origin }) => !origin)));
}

/** Uses of the names that a file declares at its top by importing or requiring them. */
const importedNames = perText((file): readonly Node[] =>
  file.find('Identifier').filter((name) => {
    const declaration = isBindingName(name) ? declarationOf(name) : undefined;
    if (!declaration || declaration === name) return false;
    const init = closest(declaration, 'VariableDeclarator')?.init;
    if (!init) return closest(declaration, 'ImportDeclaration', 'TSImportEqualsDeclaration') !== undefined;
    return /^(await )?(\w+\()?(require|import)\(/.test(file.text.slice(init.start ?? 0, (init.start ?? 0) + 30));
  }),
);

const typesErrors = perFile((file) =>
  [...importedNames(file), ...file.find(...MEMBERS, 'TSQualifiedName')].some((node) =>
    isZodAt(node, /^(Zod(Error|Issue)|SafeParse)\w*$/),
  ),
);

/** The files whose schemas this one builds on, or whose zod-typed declarations it uses. Parsing alone ties nothing. */
function borrowedFrom(file: SourceFile): SourceFile[] {
  return importedNames(file).flatMap((name) => {
    const use = lastMemberFrom(name, (link) => zodValues(link).length > 0);
    if (PARSES.test(keyOf(memberOn(use)) ?? '') && !typesErrors(file)) return [];
    const typed = sourcesOf(use).flatMap((value) => (isTypedByZod(value) ? fileOf(value.node) : []));
    return [...filesThatMake(zod3Within(use)), ...typed];
  });
}

/** A function, class or type whose signature names a zod type, other than to infer parsed data. */
function isTypedByZod(value: Value): value is Extract<Value, { kind: 'written' }> {
  if (value.kind !== 'written') return false;
  const { node } = value;
  const signature = isFunction(node) ? [...node.params, node.typeParameters ?? []].flat() : [node];
  if (!isFunction(node) && !isClass(node) && !is(node, 'TSInterfaceDeclaration', 'TSTypeAliasDeclaration'))
    return false;
  return signature
    .flatMap((part) => within(part, 'TSTypeReference'))
    .flatMap(({ typeName }) => zodValues(typeName))
    .some((type) => pathOf(type).includes('Zod') && majorOfValue(type, node) === 3);
}

/** The files whose functions this one calls with a schema, and the files that made those schemas. */
function lentTo(file: SourceFile): SourceFile[] {
  return file.calls.flatMap((call) => {
    const schemas = call.arguments.flatMap(zod3Within);
    if (schemas.length === 0) return [];
    const callees = sourcesOf(call.callee).flatMap((value) => (value.kind === 'written' ? fileOf(value.node) : []));
    return [...callees, ...filesThatMake(schemas)];
  });
}

function catchesErrors(file: SourceFile): boolean {
  return [...importedNames(file), ...file.members].some(
    (node) => !is(parentOf(node), 'TSTypeReference', 'TSQualifiedName') && isZodAt(node, /^ZodError$/),
  );
}

/** The calls of `zodToJsonSchema`, which gives an empty schema for zod 4 input. */
export function conversionsIn(file: SourceFile): Call[] {
  return file.find('CallExpression').filter(({ callee }) => file.project.flow.externals(callee, CONVERTER).length > 0);
}
