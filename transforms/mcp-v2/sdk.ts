import { basesOf } from '../kit/flow/members.js';
import type { External } from '../kit/flow/values.js';
import { isTestFile } from '../kit/packages.js';
import { fileOf, type SourceFile } from '../kit/source-file.js';
import { type Call, callOf, is, keyOf, MEMBERS, type Member, type Node, parentOf } from '../kit/syntax.js';
import { MCP } from '../mcp/library.js';
import { EXT_APPS, V1 } from '../mcp/targets.js';

// The questions that rules ask about SDK values. All follow bindings: an alias is a hit, a look-alike is not.

/** The classes that extend `Protocol`, ext-apps' own aside. */
export const PROTOCOLS = ['Server', 'Client', 'Protocol'];

/** How a node's value is reached from the SDK's exports: `McpError`, `ErrorCode.InvalidParams`, `Client#`. */
export function pathsOf(node: Node): string[] {
  return sdkValues(node).map(({ path }) => path);
}

/** The SDK values that a node may hold: v1's, and v2's too for a rule that reads the new SDK. */
export function sdkValues(node: Node): External[] {
  const { project, path } = fileOf(node);
  const isOld = ({ specifier }: External): boolean =>
    specifier.startsWith(V1) ||
    (specifier.startsWith(EXT_APPS) && !/^[2-9]/.test(project.dependencyOf(path, EXT_APPS)?.version ?? ''));
  return project.flow.externals(node, MCP).filter((value) => project.readsNewSdk || isOld(value));
}

/** The SDK export that a node always is, by the name under which the SDK exports it. */
export function exportNameOf(node: Node): string | undefined {
  const sources = fileOf(node).project.flow.sources(node);
  const names = new Set(sources.map((value) => (value.kind === 'external' && value.library === MCP ? value.path : '')));
  const [name = ''] = names;
  return names.size === 1 && /^\w+$/.test(name) && pathsOf(node).includes(name) ? name : undefined;
}

/** Whether a node may hold an instance of one of these SDK types. The checker is asked where the flow loses the trail. */
export function holds(node: Node, ...types: string[]): boolean {
  const file = fileOf(node);
  if (pathsOf(node).some((path) => path.endsWith('#') && types.includes(path.slice(0, -1)))) return true;
  const { flow, oracle } = file.project;
  const sources = flow.sources(node);
  const lost =
    sources.length === 0 ||
    sources.some(
      (value) =>
        value.kind === 'unknown' ||
        (value.kind === 'external' && value.library === MCP && !/#$|^Arguments/.test(value.path)),
    );
  const annotated = file.typed || /@(param|type|returns?)\s*\{/.test(file.text);
  return lost && annotated && oracle.typeNames(node, V1).some((name) => types.includes(name));
}

/** Whether a value is known to come from v2 alone, so that only a v1 idiom on it calls for anything. */
export function isOnV2(node: Node): boolean {
  const values = sdkValues(node);
  return values.length > 0 && !values.some(({ specifier }) => specifier.startsWith(V1));
}

/** Whether a node may also hold something that is not the SDK's, test doubles aside. A rewrite would break that. */
export function isMixed(node: Node): boolean {
  const { flow } = fileOf(node).project;
  return flow.sources(node).some((value) => {
    if (value.kind === 'external')
      return value.library !== MCP && value.origin !== undefined && !isTestFile(fileOf(value.origin).path);
    if (value.kind !== 'instance' && value.kind !== 'written') return false;
    if (isTestFile(fileOf(value.node).path)) return false;
    return value.kind === 'written'
      ? is(value.node, 'ObjectExpression')
      : !basesOf(flow, value.node).some((base) => base.kind === 'external' && base.library === MCP);
  });
}

/** Reads of these members on an instance of one of these SDK types. */
export function membersOf(file: SourceFile, types: readonly string[], ...keys: string[]): Member[] {
  return file.find(...MEMBERS).filter((member) => keys.includes(keyOf(member) ?? '') && holds(member.object, ...types));
}

export function callsTo(file: SourceFile, types: readonly string[], ...methods: string[]): Call[] {
  return membersOf(file, types, ...methods).flatMap((member) => callOf(member) ?? []);
}

/** Where these methods are taken without being called: bound, passed on, replaced or destructured. */
export function detachedUses(file: SourceFile, types: readonly string[], ...methods: string[]): Node[] {
  const destructured = file.find('ObjectProperty').filter((property) => {
    const pattern = parentOf(property);
    return is(pattern, 'ObjectPattern') && methods.includes(keyOf(property) ?? '') && holds(pattern, ...types);
  });
  return [...membersOf(file, types, ...methods).filter((member) => !callOf(member)), ...destructured];
}

/** `new X(…)` for these SDK classes. */
export function constructions(file: SourceFile, ...classes: string[]): Call[] {
  return file.find('NewExpression').filter(({ callee }) => pathsOf(callee).some((path) => classes.includes(path)));
}
