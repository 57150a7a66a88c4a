import type { Value } from '../../kit/flow/values.js';
import { declarationOf, referencesTo } from '../../kit/scope.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import { CALLS, type Call, is, isCall, type Node, parentOf, stringOf, valueAt } from '../../kit/syntax.js';
import { MCP } from '../../mcp/library.js';
import { argumentRoles } from '../../mcp/registration.js';
import { callsTo, isMixed, pathsOf } from '../sdk.js';
import { isAdapted, isSdkSchema, isZod, majorOfValue, type Parts, partsOf } from './values.js';
import { aliasedMajor, type Major, usualMajor } from './versions.js';

const KEYS = ['inputSchema', 'outputSchema', 'argsSchema', 'paramsSchema'];

/** `json` is plain JSON Schema; `ready` needs nothing from zod. */
export type Kind = 'shape' | 'schema' | 'json' | 'ready';

/** A place where a schema or a shape is handed to the SDK, to be advertised. */
export interface Site {
  readonly call: Call;
  readonly form: 'positional' | 'register' | 'update';
  /** The schema's expression. Absent when it arrives inside a config that is written elsewhere. */
  readonly node?: Node;
  /** The config and the key in it, unless the shape is an argument of its own. */
  readonly config?: Node;
  readonly key?: string;
  /** Undefined when it varies or cannot be told. */
  readonly kind?: Kind;
  readonly major: Major;
  readonly parts: Parts;
  /** Whether the code that makes it was found. */
  readonly traced: boolean;
}

export const placeOf = (site: Site): Node => site.node ?? site.config ?? site.call;

export function sitesIn(file: SourceFile): Site[] {
  const { flow } = file.project;
  const positional = callsTo(file, ['McpServer'], 'tool', 'prompt').flatMap((call) => {
    const index = argumentRoles(call)?.indexOf('shape') ?? -1;
    const node = index === -1 ? undefined : call.arguments[index + 1];
    const shared = 'object' in call.callee && isMixed(call.callee.object);
    return node && !shared ? [describe({ call, form: 'positional', node }, flow.sources(node))] : [];
  });
  const appTools = file.text.includes('registerAppTool')
    ? file.find(...CALLS).filter(({ callee }) => pathsOf(callee).includes('registerAppTool'))
    : [];
  return [
    ...positional,
    ...callsTo(file, ['McpServer'], 'registerTool', 'registerPrompt').flatMap((call) => inConfig(call, 'register', 1)),
    ...appTools.flatMap((call) => inConfig(call, 'register', 2)),
    ...callsTo(file, ['RegisteredTool', 'RegisteredPrompt'], 'update').flatMap((call) => inConfig(call, 'update', 0)),
  ];
}

function inConfig(call: Call, form: Site['form'], position: number): Site[] {
  const given = call.arguments[position];
  if (!given || is(given, 'SpreadElement')) return [];
  const { flow } = fileOf(call).project;
  const config = ownLiteral(given) ?? given;
  return KEYS.flatMap((key) => {
    const node = valueAt(config, key);
    const values = node ? flow.sources(node) : flow.member(flow.sources(config), key);
    const expected = /Prompt/.test(fileOf(call).textOf(call.callee)) ? 'argsSchema' : 'inputSchema';
    // A config that cannot be traced appears to have every key.
    const guessed =
      !node && values.every(({ kind }) => kind === 'unknown' || kind === 'external') && !values.some(isZod);
    const possible =
      form === 'register' && (key === expected || (key === 'outputSchema' && expected === 'inputSchema'));
    if (values.length === 0 || (guessed && !possible)) return [];
    return [describe({ call, form, node, config, key }, values)];
  });
}

/** The object literal behind a constant that nothing else reads, which can be edited as if it stood in the call. */
function ownLiteral(config: Node): Node | undefined {
  const id = is(config, 'Identifier') ? declarationOf(config) : undefined;
  const declarator = id && parentOf(id);
  if (!is(id, 'Identifier') || id.typeAnnotation || !is(declarator, 'VariableDeclarator')) return undefined;
  const exported = is(parentOf(parentOf(declarator) ?? id), 'ExportNamedDeclaration');
  return !exported && referencesTo(id).length === 1 && is(declarator.init, 'ObjectExpression')
    ? declarator.init
    : undefined;
}

function describe(site: Pick<Site, 'call' | 'form' | 'node' | 'config' | 'key'>, values: readonly Value[]): Site {
  const { project, path } = fileOf(site.call);
  const parts = partsOf(site.call, site.key === 'outputSchema' ? 'output' : 'input', values);
  const known = values.filter(({ kind }) => kind !== 'described');
  const kinds = new Set(known.map(kindOf));
  const kind = values.some(isAdapted) ? 'ready' : kinds.size === 1 ? [...kinds][0] : undefined;
  const majors = [
    ...[...parts.values].map((value) => majorOfValue(value, site.call)),
    ...[...parts.suppliers].flatMap((name) => aliasedMajor(project, path, name) ?? []),
  ];
  const isObject = known.length > 0 && known.every((value) => isZod(value) && /\bobject\(\)$/.test(value.path));
  const lost = (value: Value): boolean => value.kind === 'unknown' || (value.kind === 'external' && !kindOf(value));
  return {
    ...site,
    kind: site.form === 'positional' && !isObject ? 'shape' : kind,
    major: majors.length === 0 ? usualMajor(project, path) : majors.includes(3) ? 3 : 4,
    parts,
    traced: !values.some(lost) && known.length > 0 && (parts.complete || [...parts.values].some(isBuilt)),
  };
}

const isBuilt = (value: { readonly origin?: Node }): boolean => isCall(value.origin);

export function kindOf(value: Value): Kind | undefined {
  if (value.kind === 'collection') return 'shape';
  if (value.kind === 'written' && is(value.node, 'ObjectExpression'))
    return stringOf(valueAt(value.node, 'type')) === 'object' ? 'json' : 'shape';
  if (value.kind !== 'external') return undefined;
  if (!isZod(value) && value.library !== MCP) return undefined;
  if (/(\.shape(\(\))?|RawShape(Compat)?#)$/.test(value.path)) return 'shape';
  if (value.path === 'fromJsonSchema()' || (isSdkSchema(value) && !value.origin)) return 'ready';
  return 'schema';
}
