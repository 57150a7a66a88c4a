import { endOf } from '../../kit/edits.js';
import { sourcesOf, writtenNodeOf } from '../../kit/js/analysis/origins.js';
import { shippedFiles } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { appendItems } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { receiverIfCalled } from '../../kit/js/syntax/chains.js';
import {
  ancestorsOf,
  CALLS,
  childrenOf,
  is,
  isCall,
  keyOf,
  MEMBERS,
  type Node,
  nameOf,
  parentOf,
  stringOf,
  unwrap,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { bindingOf } from '../../kit/js/syntax/variables.js';
import { entryPlansOf } from '../entries/plans.js';
import { routesTo } from '../http/route-functions.js';
import { valuesOf } from '../syntax/bindings.js';

const STANDARD = ['Mcp-Method', 'Mcp-Name', 'MCP-Protocol-Version'];
const HEADER = /^access-control-allow-headers$/i;

/** The objects that are written for CORS, or given to it: under a call, a key or a variable that is named for it. */
const corsOptionsIn = perProject((project): Set<Node | undefined> => {
  const isCors = (node: Node): boolean =>
    /cors/i.test(keyOf(node) ?? nameOf(node) ?? '') ||
    sourcesOf(node).some((value) => value.kind === 'external' && /cors/.test(value.specifier));
  const holders = shippedFiles(project)
    .flatMap((file) => file.find(...CALLS, 'ObjectProperty', 'VariableDeclarator'))
    .filter((holder) => childrenOf(holder).some(isCors));
  const parts = holders.flatMap((holder) => within(holder, 'ObjectExpression', 'Identifier', ...MEMBERS, ...CALLS));
  return new Set(parts.flatMap((part) => project.flow.written(part, 'ObjectExpression')));
});

/** The values that a file gives for the allowed headers: to a CORS library, or on a response. */
function allowedHeaderListsIn(file: SourceFile): Node[] {
  const isCorsOptions = (property: Node): boolean =>
    /^allow(ed)?Headers$/.test(keyOf(property) ?? '') && corsOptionsIn(file.project).has(parentOf(property));
  return [
    ...file
      .find('ObjectProperty')
      .filter((node) => isCorsOptions(node) || HEADER.test(keyOf(node) ?? ''))
      .map(({ value }) => value),
    ...file
      .find('CallExpression')
      .flatMap(({ arguments: [name, value] }) => (value && HEADER.test(stringOf(name) ?? '') ? value : [])),
  ];
}

/** A list that is mounted on a path of its own guards other routes. */
function mayCover(list: Node, paths: readonly (string | undefined)[]): boolean {
  const mount = ancestorsOf(list)
    .filter(isCall)
    .map((call) => stringOf(call.arguments[0]))
    .find((path) => path?.startsWith('/'));
  const prefix = mount?.replace(/[*:{(].*/, '').replace(/\/$/, '');
  return (
    prefix === undefined ||
    paths.length === 0 ||
    paths.some((path) => path === undefined || path === '/' || path.startsWith(prefix))
  );
}

/** The array or string that holds the names, through variables and `join()`. */
function literalOf(node: Node): Node | undefined {
  const joined = receiverIfCalled(unwrap(node), /^join$/);
  if (joined) return literalOf(joined);
  const [only, second] = sourcesOf(node).filter(({ kind }) => kind !== 'described');
  const literal = only && !second ? writtenNodeOf(only) : undefined;
  return is(literal, 'ArrayExpression') || stringOf(literal) !== undefined ? literal : undefined;
}

/** The `Mcp-Param-*` headers that tools declare. */
function parameterHeaders(context: RuleContext, project: Project): string[] {
  return shippedFiles(project)
    .flatMap((file) => file.find('ObjectProperty'))
    .filter((property) => keyOf(property) === 'x-mcp-header')
    .flatMap(({ value }) => {
      const name = project.flow.string(value);
      if (name !== undefined && /^[\w-]+$/.test(name)) return `Mcp-Param-${name}`;
      context.report(
        value,
        'check',
        'Browsers send this argument in an `Mcp-Param-*` header. Add its full name to the allowed CORS headers.',
      );
      return [];
    });
}

function addHeaders(context: RuleContext, literal: Node, wanted: readonly string[]): void {
  const file = fileOf(literal);
  const elements = is(literal, 'ArrayExpression') ? literal.elements.flatMap((element) => element ?? []) : [literal];
  const present = elements
    .flatMap((element) => file.project.flow.string(element)?.split(',') ?? [])
    .map((name) => name.trim());
  if (present.includes('*')) return;
  const lower = present.length > 0 && present.every((name) => name === name.toLowerCase());
  const missing = wanted
    .filter((name) => !present.some((other) => other.toLowerCase() === name.toLowerCase()))
    .map((name) => (lower ? name.toLowerCase() : name));
  if (missing.length === 0) return;
  if (is(literal, 'ArrayExpression')) return appendItems(context, literal, ...missing.map((name) => file.quote(name)));
  const separator = /,\S/.test(stringOf(literal) ?? '') ? ',' : ', ';
  context.edit(file.at(endOf(literal) - 1), (stringOf(literal) ? separator : '') + missing.join(separator));
}

export const cors = defineRule({
  id: 'mcp-2026/cors',
  title: 'CORS allows the 2026 request headers',
  why: 'Each 2026 request repeats its version, method and name in headers, and arguments marked `x-mcp-header` too. A browser does not send a request with a header that the preflight left out.',
  before: "cors({ allowedHeaders: ['Content-Type'] })",
  after: "cors({ allowedHeaders: ['Content-Type', 'Mcp-Method', 'Mcp-Name', 'MCP-Protocol-Version'] })",
  runOnProject(project, context) {
    const { forks, replacements } = entryPlansOf(project);
    const routes = [...forks, ...replacements];
    const paths = routes
      .flatMap(({ routeFn }) => routesTo(routeFn.fn))
      .map((route) => project.flow.string(route.arguments[0] ?? route));
    const linked = project.graph.linkedTo(routes.map(({ handle }) => fileOf(handle).path));
    const lists = shippedFiles(project)
      .filter(({ path }) => linked.has(path))
      .flatMap(allowedHeaderListsIn)
      .filter((list) => mayCover(list, paths));
    const wanted = lists.length > 0 ? [...new Set([...STANDARD, ...parameterHeaders(context, project)])] : [];
    for (const literal of new Set(lists.map(literalOf))) if (literal) addHeaders(context, literal, wanted);
    for (const list of lists.filter((node) => !literalOf(node) && !reflectsRequest(node))) {
      context.report(
        list,
        'check',
        `Browsers cannot make 2026 requests unless this list holds ${wanted.map((name) => `\`${name}\``).join(', ')}. Add them.`,
      );
    }
  },
});

function reflectsRequest(list: Node): boolean {
  const id = bindingOf(unwrap(list));
  return [list, ...(id ? valuesOf(id) : [])].some((node) =>
    /access-control-request-headers/i.test(fileOf(node).textOf(node)),
  );
}
