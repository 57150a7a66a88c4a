import { endOf } from '../../kit/edits.js';
import { appendItems } from '../../kit/lists.js';
import type { Project } from '../../kit/project.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp, type SourceFile } from '../../kit/source-file.js';
import {
  ancestorsOf,
  calleeName,
  is,
  isCall,
  keyOf,
  type Node,
  receiverOf,
  stringOf,
  unwrap,
} from '../../kit/syntax.js';
import { adoptionOf } from '../adoption.js';
import { bindingOf } from '../code/blocks.js';
import { routesTo } from '../http/hosts.js';
import { valuesOf } from '../http/sessions.js';
import { shippedFiles } from '../sdk.js';

const STANDARD = ['Mcp-Method', 'Mcp-Name', 'MCP-Protocol-Version'];
const HEADER = /^access-control-allow-headers$/i;

/** The values that a file gives for the allowed headers: to a CORS library, or on a response. */
function listsIn(file: SourceFile): Node[] {
  const isCorsOptions = (property: Node): boolean =>
    /^allow(ed)?Headers$/.test(keyOf(property) ?? '') && /cors/i.test(file.text);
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
  const inner = unwrap(node);
  const joined = isCall(inner) && calleeName(inner) === 'join' ? receiverOf(inner) : undefined;
  if (joined) return literalOf(joined);
  const [only, second] = fileOf(node)
    .project.flow.sources(node)
    .filter(({ kind }) => kind !== 'described');
  return only?.kind === 'written' && !second && (is(only.node, 'ArrayExpression') || stringOf(only.node) !== undefined)
    ? only.node
    : undefined;
}

/** The `Mcp-Param-*` headers that tools declare. */
function parameterHeaders(project: Project): string[] {
  return shippedFiles(project)
    .flatMap((file) => file.find('ObjectProperty'))
    .filter((property) => keyOf(property) === 'x-mcp-header')
    .flatMap(({ value }) => {
      const name = project.flow.string(value);
      if (name !== undefined && /^[\w-]+$/.test(name)) return `Mcp-Param-${name}`;
      followUp(
        value,
        'check',
        'Browsers send this argument in an `Mcp-Param-*` header. Add its full name to the allowed CORS headers.',
      );
      return [];
    });
}

function extend(literal: Node, wanted: readonly string[]): void {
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
  if (is(literal, 'ArrayExpression')) return appendItems(literal, ...missing.map((name) => file.quote(name)));
  const separator = /,\S/.test(stringOf(literal) ?? '') ? ',' : ', ';
  file.insert(endOf(literal) - 1, (stringOf(literal) ? separator : '') + missing.join(separator));
}

export const cors = defineRule({
  id: 'mcp-2026/cors',
  title: 'CORS allows the 2026 request headers',
  why: 'Each 2026 request repeats its version, method and name in headers, and arguments marked `x-mcp-header` too. A browser does not send a request with a header that the preflight left out.',
  before: "cors({ allowedHeaders: ['Content-Type'] })",
  after: "cors({ allowedHeaders: ['Content-Type', 'Mcp-Method', 'Mcp-Name', 'MCP-Protocol-Version'] })",
  runOnProject(project) {
    const { forks, replacements } = adoptionOf(project);
    const routes = [...forks, ...replacements];
    const paths = routes
      .flatMap(({ host }) => routesTo(host.fn))
      .map((route) => project.flow.string(route.arguments[0] ?? route));
    const linked = project.graph.withImports(
      project.graph.withImporters(routes.map(({ handle }) => fileOf(handle).path)),
    );
    const lists = shippedFiles(project)
      .filter(({ path }) => linked.has(path))
      .flatMap(listsIn)
      .filter((list) => mayCover(list, paths));
    const wanted = lists.length > 0 ? [...new Set([...STANDARD, ...parameterHeaders(project)])] : [];
    for (const literal of new Set(lists.map(literalOf))) if (literal) extend(literal, wanted);
    for (const list of lists.filter((node) => !literalOf(node) && !reflectsRequest(node))) {
      followUp(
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
