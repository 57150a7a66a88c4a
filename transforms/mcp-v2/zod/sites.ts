import type { Value } from '../../kit/js/analysis/flow/values.js';
import { functionsOf, sourcesOf, valuesAt } from '../../kit/js/analysis/origins.js';
import { type Call, is, isCall, type Node, stringOf, unwrap, valueAt } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { bindingOf, initialValueOf, isExported } from '../../kit/js/syntax/variables.js';
import { MCP } from '../../mcp/library.js';
import { argumentRoles, isZod } from '../../mcp/registration.js';
import { isMixed, type SdkQueries } from '../sdk.js';
import { lintsDeprecations } from './deprecations.js';
import { isAdapted, isSdkSchema, majorOfValue, type Parts, partsOf } from './values.js';
import { aliasedMajor, assumedMajor, type Major } from './versions.js';

const KEYS = ['inputSchema', 'outputSchema', 'argsSchema', 'paramsSchema'];

/** `json` is plain JSON Schema; `ready` needs nothing from zod. */
export type SchemaKind = 'shape' | 'schema' | 'json' | 'ready';

/** A place where a schema or a shape is handed to the SDK, to be advertised. */
export interface SchemaSite {
  readonly call: Call;
  readonly form: 'positional' | 'register' | 'update';
  /** The schema's expression. Absent when it arrives inside a config that is written elsewhere. */
  readonly node?: Node;
  /** The config and the key in it, unless the shape is an argument of its own. */
  readonly config?: Node;
  readonly key?: string;
  /** Undefined when it varies or cannot be told. */
  readonly kind?: SchemaKind;
  readonly major: Major;
  /** What the schema's expression may hold. */
  readonly values: readonly Value[];
  readonly parts: Parts;
  /** Whether the code that makes it was found. */
  readonly traced: boolean;
}

export const placeOf = (site: SchemaSite): Node => site.node ?? site.config ?? site.call;

export function schemaSitesIn(file: SourceFile, sdk: SdkQueries): SchemaSite[] {
  const positional = sdk.callsTo(file, ['McpServer'], 'tool', 'prompt').flatMap((call) => {
    const index = argumentRoles(call)?.indexOf('shape') ?? -1;
    const node = index === -1 ? undefined : call.arguments[index + 1];
    const shared = 'object' in call.callee && isMixed(call.callee.object);
    return node && !shared ? [analyseSite({ call, form: 'positional', node }, sourcesOf(node))] : [];
  });

  return [
    ...positional,
    ...sdk
      .callsTo(file, ['McpServer'], 'registerTool', 'registerPrompt')
      .flatMap((call) => sitesInConfig(call, 'register', 1)),
    ...sdk.callsOf(file, 'registerAppTool').flatMap((call) => sitesInConfig(call, 'register', 2)),
    ...sdk
      .callsTo(file, ['RegisteredTool', 'RegisteredPrompt'], 'update')
      .flatMap((call) => sitesInConfig(call, 'update', 0)),
  ];
}

function sitesInConfig(call: Call, form: SchemaSite['form'], position: number): SchemaSite[] {
  const given = call.arguments[position];
  if (!given || is(given, 'SpreadElement')) return [];
  const config = ownLiteral(given) ?? given;
  return KEYS.flatMap((key) => {
    const node = valueAt(config, key);
    const values = node ? sourcesOf(node) : valuesAt(config, key);
    const expected = /Prompt/.test(fileOf(call).textOf(call.callee)) ? 'argsSchema' : 'inputSchema';
    // A config that cannot be traced appears to have every key.
    const guessed =
      !node && values.every(({ kind }) => kind === 'unknown' || kind === 'external') && !values.some(isZod);
    const possible =
      form === 'register' && (key === expected || (key === 'outputSchema' && expected === 'inputSchema'));
    if (values.length === 0 || (guessed && !possible)) return [];
    return [analyseSite({ call, form, node, config, key }, values)];
  });
}

/** The object literal behind a constant that nothing else reads, which can be edited as if it stood in the call. */
function ownLiteral(config: Node): Node | undefined {
  const [id, value] = [bindingOf(config), initialValueOf(config)];
  const isOwn = id && !id.typeAnnotation && !isExported(id) && referencesTo(id).length === 1;
  return isOwn && is(value, 'ObjectExpression') ? value : undefined;
}

function analyseSite(
  site: Pick<SchemaSite, 'call' | 'form' | 'node' | 'config' | 'key'>,
  values: readonly Value[],
): SchemaSite {
  const { project, path } = fileOf(site.call);
  const parts = partsOf(site.call, site.key === 'outputSchema' ? 'output' : 'input', values);
  const known = values.filter(({ kind }) => kind !== 'described');
  const kinds = new Set(known.map(kindOf));
  const agreed = kinds.size === 1 ? [...kinds][0] : undefined;
  const isEmpty = known.length > 0 && known.every((value) => value.kind === 'written' && isEmptyObject(value.node));
  const written = site.node && is(unwrap(site.node), 'ObjectExpression');
  const ready =
    values.some(isAdapted) ||
    isAdapterCall(site.node) ||
    (isEmpty && written && site.form !== 'update' && site.key !== 'outputSchema' && !lintsDeprecations(project));
  const kind = site.form === 'positional' && !isWholeObject(known) ? 'shape' : agreed;
  const majors = [
    ...[...parts.values].map((value) => majorOfValue(value, site.call)),
    ...[...parts.suppliers].flatMap((name) => aliasedMajor(project, path, name) ?? []),
  ];
  const lowest = majors.includes(3) ? 3 : 4;
  const lost = (value: Value): boolean => value.kind === 'unknown' || (value.kind === 'external' && !kindOf(value));
  return {
    ...site,
    kind: ready ? 'ready' : kind,
    major: majors.length === 0 ? assumedMajor(project, path) : lowest,
    values: known,
    parts,
    traced: !values.some(lost) && known.length > 0 && (parts.complete || [...parts.values].some(isBuilt)),
  };
}

/** The flow would see through the adapter, to the schema that it is given. */
function isAdapterCall(node: Node | undefined): boolean {
  const call = node && unwrap(initialValueOf(node));
  return (
    isCall(call) && functionsOf(call.callee).some((fn) => /(^|\/)from-zod3?(-adapter)*\.\w+$/.test(fileOf(fn).path))
  );
}

const isEmptyObject = (node: Node): boolean => is(node, 'ObjectExpression') && node.properties.length === 0;

const isWholeObject = (values: readonly Value[]): boolean =>
  values.length > 0 && values.every((value) => isZod(value) && /\bobject\(\)$/.test(value.path));

const isBuilt = (value: { readonly origin?: Node }): boolean => isCall(value.origin);

export function kindOf(value: Value): SchemaKind | undefined {
  if (value.kind === 'collection') return 'shape';
  if (value.kind === 'written' && is(value.node, 'ObjectExpression'))
    return stringOf(valueAt(value.node, 'type')) === 'object' ? 'json' : 'shape';
  if (value.kind !== 'external') return undefined;
  if (!isZod(value) && value.library !== MCP) return undefined;
  if (/(\.shape(\(\))?|RawShape(Compat)?#)$/.test(value.path)) return 'shape';
  if (value.path === 'fromJsonSchema()' || (isSdkSchema(value) && !value.origin)) return 'ready';
  return 'schema';
}
