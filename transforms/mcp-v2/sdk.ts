import { basesOf } from '../kit/js/analysis/flow/members.js';
import { type External, TOO_MIXED, type Value } from '../kit/js/analysis/flow/values.js';
import { isInTest, sourcesOf } from '../kit/js/analysis/origins.js';
import type { Project } from '../kit/js/project/project.js';
import { type Call, callOf, is, keyOf, type Member, memberOn, type Node, parentOf } from '../kit/js/syntax/nodes.js';
import { fileOf, membersNamed, perFile, propertiesNamed, type SourceFile } from '../kit/js/syntax/source-file.js';
import type { Severity } from '../kit/migration.js';
import { MCP } from '../mcp/library.js';
import { EXT_APPS, V1 } from '../mcp/targets.js';
import { METHOD_OF_SCHEMA } from './tables/methods.js';

/** The classes that extend `Protocol`, ext-apps' own aside. */
export const PROTOCOLS = ['Server', 'Client', 'Protocol'];

/** Few of a file's calls, and a score of rules look through them. */
const callsOfSdk = perFile((file) =>
  file.calls.filter(({ callee }) => file.project.flow.externals(callee, MCP).length > 0),
);

/** The questions that rules ask about SDK values. All follow bindings: an alias is a hit, a look-alike is not. */
export class SdkQueries {
  /** `valuesOf` gives the SDK values that a node may hold, of the versions that these queries are about. */
  constructor(readonly valuesOf: (node: Node) => External[]) {}

  /** How a node's value is reached from the SDK's exports: `McpError`, `ErrorCode.InvalidParams`, `Client#`. */
  pathsOf(node: Node): string[] {
    return this.valuesOf(node).map(({ path }) => path);
  }

  /** Whether a node may hold the SDK value that has this path, or one whose path matches. */
  mayBe(node: Node | null | undefined, wanted: string | RegExp): boolean {
    const paths = node ? this.pathsOf(node) : [];
    return paths.some((path) => (typeof wanted === 'string' ? path === wanted : wanted.test(path)));
  }

  /** The protocol method that a node always is the SDK's schema for. */
  methodOf(schema: Node | undefined): string | undefined {
    return schema && METHOD_OF_SCHEMA.get(this.exportNameOf(schema) ?? '');
  }

  /** The SDK export that a node always is, by the name under which the SDK exports it. */
  exportNameOf(node: Node): string | undefined {
    const sources = sourcesOf(node);
    const names = new Set(
      sources.map((value) => (value.kind === 'external' && value.library === MCP ? value.path : '')),
    );
    const [name = ''] = names;
    return names.size === 1 && /^\w+$/.test(name) && this.mayBe(node, name) ? name : undefined;
  }

  /** Whether a node may hold an instance of one of these SDK types, by the flow alone. */
  isTracedTo(node: Node, ...types: string[]): boolean {
    return this.pathsOf(node).some((path) => path.endsWith('#') && types.includes(path.slice(0, -1)));
  }

  /** Whether a node may hold an instance of one of these SDK types. The checker is asked where the flow loses the trail. */
  holds(node: Node, ...types: string[]): boolean {
    const file = fileOf(node);
    if (this.isTracedTo(node, ...types)) return true;
    const { typeChecker } = file.project;
    const sources = sourcesOf(node);
    const lost =
      sources.length === 0 ||
      sources.some(
        (value) =>
          value.kind === 'unknown' ||
          (value.kind === 'external' && value.library === MCP && !/#$|^Arguments/.test(value.path)),
      );
    const annotated = file.typed || /@(param|type|returns?)\s*\{/.test(file.text);
    return lost && annotated && typeChecker.typeNames(node, V1).some((name) => types.includes(name));
  }

  /** Reads of these members on an instance of one of these SDK types. */
  membersOf(file: SourceFile, types: readonly string[], ...keys: string[]): Member[] {
    return membersNamed(file, ...keys).filter(({ object }) => this.holds(object, ...types));
  }

  callsTo(file: SourceFile, types: readonly string[], ...methods: string[]): Call[] {
    return this.membersOf(file, types, ...methods).flatMap((member) => callOf(member) ?? []);
  }

  /** Where these methods are taken without being called: bound, passed on, replaced or destructured. */
  detachedUses(file: SourceFile, types: readonly string[], ...methods: string[]): Node[] {
    const destructured = propertiesNamed(file, ...methods).filter((property) => {
      const pattern = parentOf(property);
      return is(pattern, 'ObjectPattern') && this.holds(pattern, ...types);
    });
    return [...this.membersOf(file, types, ...methods).filter((member) => !callOf(member)), ...destructured];
  }

  /** The calls of these SDK functions. */
  callsOf(file: SourceFile, ...names: string[]): Call[] {
    return callsOfSdk(file).filter(({ callee }) => this.pathsOf(callee).some((path) => names.includes(path)));
  }

  /** `new X(…)` for these SDK classes. */
  constructions(file: SourceFile, ...classes: string[]): Call[] {
    return this.callsOf(file, ...classes).filter((call) => is(call, 'NewExpression'));
  }
}

/** For a rule that is also right about code that has already moved, where it mends old idioms. */
export const anyVersion = new SdkQueries((node) => fileOf(node).project.flow.externals(node, MCP));

/** For every other rule: what comes from v1, or from the ext-apps that goes with it. */
export const v1 = new SdkQueries((node) => {
  const values = anyVersion.valuesOf(node);
  if (values.length === 0) return values;
  const { project, path } = fileOf(node);
  const isOld = ({ specifier }: External): boolean =>
    specifier.startsWith(V1) ||
    (specifier.startsWith(EXT_APPS) && !/^[2-9]/.test(project.dependencyOf(path, EXT_APPS)?.version ?? ''));
  return values.filter(isOld);
});

/** How a value is reached from the exports of v1. Empty for any other value. */
export const v1PathOf = (value: Value | undefined): string =>
  value?.kind === 'external' && value.specifier.startsWith(V1) ? value.path : '';

/** For a hazard that outlives the migration: a migration speaks of the code that it moves, a review of all. */
export const versionsFor = ({ purpose }: Project): SdkQueries => (purpose === 'review' ? anyVersion : v1);

/** For a protection that v2 offers and code does not take up: it changes nothing in a migration, and a review asks for it. */
export const severityOfUnused = ({ purpose }: Project): Severity => (purpose === 'review' ? 'check' : 'info');

/** Whether a value is known to come from v2 alone, so that only a v1 idiom on it calls for anything. */
export function isOnV2(node: Node): boolean {
  const values = anyVersion.valuesOf(node);
  return values.length > 0 && !values.some(({ specifier }) => specifier.startsWith(V1));
}

/** Whether a node may also hold something that is not the SDK's, test doubles aside. A rewrite would break that. */
export function isMixed(node: Node): boolean {
  const { flow } = fileOf(node).project;
  // A container of services gives all of them, but only one that has a method can be what it is called on.
  const member = memberOn(node);
  const method = member && callOf(member)?.type === 'CallExpression' ? keyOf(member) : undefined;
  return sourcesOf(node).some((value) => {
    if (value === TOO_MIXED) return true;
    if (method !== undefined && flow.member([value], method).length === 0) return false;
    if (value.kind === 'external')
      return value.library !== MCP && value.origin !== undefined && !isInTest(value.origin);
    if (value.kind !== 'instance' && value.kind !== 'written') return false;
    if (isInTest(value.node)) return false;
    return value.kind === 'written'
      ? is(value.node, 'ObjectExpression')
      : !basesOf(flow, value.node).some((base) => base.kind === 'external' && base.library === MCP);
  });
}
