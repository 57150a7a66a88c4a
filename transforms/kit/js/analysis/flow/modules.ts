import { is, isMember, isNamed, keyOf, type Node, nameOf } from '../../syntax/nodes.js';
import { boundBy, lookUp, type Space } from '../../syntax/scope.js';
import { perText, type SourceFile } from '../../syntax/source-file.js';
import { declaredValues } from './declarations.js';
import type { Flow } from './flow.js';
import { UNKNOWN, type Value } from './values.js';

interface Exports {
  /** Exported name to local name. */
  readonly locals: Map<string, string>;
  /** Exported name to the module and name that it is taken from; no name for the whole module. */
  readonly forwarded: Map<string, { specifier: string; name?: string }>;
  readonly stars: string[];
  /** `export default x` and `exports.name = x`. */
  readonly expressions: [name: string, value: Node][];
  /** `module.exports = x` and `export = x`. */
  readonly whole: Node[];
}

const isModuleExports = (node: Node): boolean =>
  isMember(node) && isNamed(node.object, 'module') && keyOf(node) === 'exports';

const exportsOf = perText((file) => {
  const found: Exports = { locals: new Map(), forwarded: new Map(), stars: [], expressions: [], whole: [] };
  for (const statement of file.program.body) {
    if (is(statement, 'ExportAllDeclaration')) found.stars.push(statement.source.value);
    if (is(statement, 'ExportDefaultDeclaration')) found.expressions.push(['default', statement.declaration]);
    if (is(statement, 'TSExportAssignment')) found.whole.push(statement.expression);
    if (!is(statement, 'ExportNamedDeclaration')) continue;
    const { declaration, source } = statement;
    const declared = is(declaration, 'VariableDeclaration') ? declaration.declarations : [declaration];
    for (const { name } of declared.flatMap((node) => (node && 'id' in node ? boundBy(node.id) : [])))
      found.locals.set(name, name);
    for (const specifier of statement.specifiers) {
      const exported = nameOf(specifier.exported) ?? '';
      const name = is(specifier, 'ExportSpecifier') ? specifier.local.name : undefined;
      if (source) found.forwarded.set(exported, { specifier: source.value, name });
      else if (name) found.locals.set(exported, name);
    }
  }
  for (const { left, right } of file.find('AssignmentExpression')) {
    if (isModuleExports(left)) found.whole.push(right);
    else if (isMember(left) && (isNamed(left.object, 'exports') || isModuleExports(left.object))) {
      found.expressions.push([keyOf(left) ?? '', right]);
    }
  }
  return found;
});

/** What `require(specifier)` or `import(specifier)` gives in a file. */
export function moduleValue(flow: Flow, from: SourceFile, specifier: string): readonly Value[] {
  const path = flow.project.resolver.resolve(from.path, specifier);
  if (path === undefined) return specifier.startsWith('.') ? UNKNOWN : [flow.values.imported(specifier)];
  const file = flow.project.file(path);
  return file ? [flow.values.module(file)] : UNKNOWN;
}

/** What an import by a computed path gives: a plugin from a folder that the file names, or anything else. */
export function computedModule(flow: Flow, from: SourceFile): readonly Value[] {
  const { project, values } = flow;
  const plugins = project.graph.pluginsOf(from.path).flatMap((path) => project.file(path) ?? []);
  return [...plugins.map((file) => values.module(file)), ...UNKNOWN];
}

/** What a CommonJS module is replaced with, when it is called or constructed. */
export function wholeExport(flow: Flow, file: SourceFile): Value[] {
  return exportsOf(file).whole.flatMap((node) => flow.sources(node));
}

export function exportNames(flow: Flow, file: SourceFile, seen = new Set<SourceFile>()): string[] {
  if (seen.has(file)) return [];
  seen.add(file);
  const { locals, forwarded, expressions, stars } = exportsOf(file);
  const starred = stars
    .flatMap((specifier) => moduleValue(flow, file, specifier))
    .flatMap((from) => (from.kind === 'module' ? exportNames(flow, from.file, seen) : []));
  return [...locals.keys(), ...forwarded.keys(), ...expressions.map(([name]) => name), ...starred];
}

export function exportOf(flow: Flow, file: SourceFile, name: string, space: Space): readonly Value[] {
  return flow.ask(file, `${space} ${name}`, () => {
    const { locals, forwarded, expressions, stars, whole } = exportsOf(file);
    const take = (from: Value, key: string): readonly Value[] =>
      from.kind === 'module' ? exportOf(flow, from.file, key, space) : flow.member([from], key);

    const local = locals.get(name);
    if (local !== undefined) {
      const declaration = lookUp(file.program, local, space);
      return declaration ? declaredValues(flow, declaration, space) : UNKNOWN;
    }
    const forward = forwarded.get(name);
    if (forward)
      return moduleValue(flow, file, forward.specifier).flatMap((from) =>
        forward.name ? take(from, forward.name) : from,
      );

    const assigned = expressions.flatMap(([key, node]) => (key === name ? flow.sources(node) : []));
    if (assigned.length > 0) return assigned;
    if (whole.length > 0)
      return name === 'default' ? wholeExport(flow, file) : flow.member(wholeExport(flow, file), name);
    if (name === 'default') return [flow.values.module(file)];

    // An outside module appears to have every name, so the repository's own modules are asked first.
    const sources = stars.flatMap((specifier) => moduleValue(flow, file, specifier));
    const own = sources.flatMap((from) => (from.kind === 'module' ? take(from, name) : []));
    const certain = own.filter((value) => value.kind !== 'external' || value.path !== name);
    return certain.length > 0 ? certain : sources.flatMap((from) => take(from, name));
  });
}
