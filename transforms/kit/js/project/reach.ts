import { resultsOf } from '../analysis/flow/calls.js';
import type { Flow } from '../analysis/flow/flow.js';
import { gatherFacts } from '../analysis/flow/gather.js';
import type { Value } from '../analysis/flow/values.js';
import { annotationOf, is, isFunction, type Node } from '../syntax/nodes.js';
import { boundBy } from '../syntax/scope.js';
import { fileOf, type SourceFile } from '../syntax/source-file.js';
import { isPlainImport } from './plain-imports.js';
import type { Project } from './project.js';

/**
 * The files that can handle a value of the SDK, in path order. A program is an entry and all that it imports, so
 * these are the files that name the SDK, those that import them, and whatever any of those import. Beyond that,
 * values travel only through a module that keeps one of the SDK's, or that builds one for it, to its other users.
 */
export function filesInReach(project: Project): SourceFile[] {
  const { graph, flow } = project;
  const reached = new Set(project.exposed);
  for (;;) {
    const files = [...reached].sort().flatMap((path) => project.file(path) ?? []);
    gatherFacts(flow, files);
    const before = reached.size;
    for (const path of importsInReach(project, reached)) reached.add(path);
    if (reached.size > before) continue;

    const shared = files.filter(({ path }) => graph.importersOf(path).some((importer) => !reached.has(importer)));
    if (shared.length === 0) return files;

    const stored = flow.facts.storedByFile();
    const keepers = shared.filter((file) => keepsSdkValue(flow, file, stored.get(file) ?? [])).map(({ path }) => path);
    const builders = buildersAmong(flow, files);
    const users = shared.filter((file) => builders.has(file)).flatMap(({ path }) => graph.importersOf(path));
    for (const path of [...graph.linkedTo(keepers), ...users]) reached.add(path);
    if (reached.size === before) return files;
  }
}

/**
 * What the reached files import, however indirectly, but for code that stands apart: it is called with plain data
 * alone, shares no module with the rest, and has nothing to take from a global or an event.
 */
function importsInReach(project: Project, reached: ReadonlySet<string>): Set<string> {
  const { graph, flow, exposed } = project;
  const linked = graph.withImports(reached);
  if (flow.facts.givesOutside) return linked;
  const trading = [...exposed].flatMap((path) => {
    const file = project.file(path);
    return graph
      .importsOf(path)
      .filter((imported) => !reached.has(imported) && !(file && isPlainImport(file, imported)));
  });
  const inReach = graph.withImports([...trading, ...[...reached].filter((path) => !exposed.has(path))]);
  const sharing = [...graph.withImporters(inReach)].filter((path) => linked.has(path) && !exposed.has(path));
  return graph.withImports(sharing);
}

/** Whether a module's variable, or an object that it makes, is given an object of the SDK. */
function keepsSdkValue(flow: Flow, file: SourceFile, stored: readonly Node[]): boolean {
  const variables = file.program.body
    .map((statement) => (is(statement, 'ExportNamedDeclaration') ? statement.declaration : statement))
    .flatMap((node) => (is(node, 'VariableDeclaration') && node.kind !== 'const' ? node.declarations : []))
    .flatMap(({ id }) => boundBy(id));
  return [...variables, ...stored].some((node) =>
    [flow.sources(node), flow.elements(flow.sources(node))].flat().some((value) => flow.isSdkValue(value)),
  );
}

/** The files whose object literals end up with the SDK: in the arguments of its calls, or under one of its types. */
function buildersAmong(flow: Flow, files: readonly SourceFile[]): Set<SourceFile> {
  const isSdks = (node: Node | null | undefined): boolean =>
    node != null && flow.sources(node).some((value) => flow.isSdkValue(value));
  const handedOver = files
    .filter(({ path }) => flow.project.exposed.has(path))
    .flatMap((file) => [
      ...file.calls.flatMap((call) => (call.arguments.length > 0 && isSdks(call.callee) ? call.arguments : [])),
      ...file
        .find('VariableDeclarator')
        .flatMap(({ id, init }) => (init && annotationOf(id) && isSdks(id) ? init : [])),
    ]);

  const builders = new Set<SourceFile>();
  const values = new Set<Value>(handedOver.flatMap((node) => flow.sources(node)));
  for (const value of values) {
    const node = value.kind === 'written' ? value.node : undefined;
    if (is(node, 'ObjectExpression')) builders.add(fileOf(node));
    const holdsMore = value.kind === 'collection' || is(node, 'ObjectExpression', 'ArrayExpression');
    const inside = isFunction(node) ? resultsOf(flow, [value], node) : flow.elements(holdsMore ? [value] : []);
    // A tuple is made anew each time it is asked for, so one that holds itself would never end.
    for (const next of inside) if (next.kind !== 'collection' || !next.slots) values.add(flow.values.unbound(next));
  }
  return builders;
}
