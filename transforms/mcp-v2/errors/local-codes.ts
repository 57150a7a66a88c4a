import { type FieldRead, readBehind, resolved } from '../../kit/js/analysis/bindings.js';
import { comparedWith } from '../../kit/js/analysis/comparisons.js';
import { actualOf } from '../../kit/js/analysis/test-runner.js';
import type { Project } from '../../kit/js/project/project.js';
import { isHandedOn } from '../../kit/js/syntax/expressions.js';
import {
  ancestorsOf,
  type Call,
  calleeName,
  is,
  isCall,
  keyOf,
  type Node,
  parentOf,
  userOf,
  valueAt,
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf, membersNamed, perProject, propertiesNamed, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { v1 } from '../sdk.js';
import { isInHandler, isRequest } from './caught.js';
import { classesOf, classNamed, type Guard, guardsOn } from './guards.js';

/** The v1 codes that v2 raises as `SdkError`, with the numbers that they had. */
export const LOCAL_CODES = new Map([
  ['RequestTimeout', -32001],
  ['ConnectionClosed', -32000],
]);

export type CodeUse = { readonly node: Node; readonly name: string } & (
  | /** It is sent to the peer, or compared with what the peer sent. */ { readonly role: 'wire' | 'unclear' }
  | { readonly role: 'raised'; readonly call: Call }
  | /** A test makes the error that the SDK would. */ { readonly role: 'stub'; readonly call: Call }
  | /** A test expects a failure with these fields. */ { readonly role: 'expected' }
  | { readonly role: 'compared'; readonly reads: readonly FieldRead[] }
);

const isLocalCode = (node: Node, name: string): boolean => v1.mayBe(node, `ErrorCode.${name}`);

function localCodesIn(file: SourceFile): CodeUse[] {
  const read = membersNamed(file, ...LOCAL_CODES.keys()).filter((node) => isLocalCode(node, keyOf(node) ?? ''));
  return [
    ...read.map((node) => useOf(node, keyOf(node) ?? '')),
    ...destructuredCodesIn(file).flatMap(({ property, uses = [] }) =>
      uses.map((use) => useOf(use, keyOf(property) ?? '')),
    ),
  ];
}

/** `const { RequestTimeout } = ErrorCode`. It has no `uses` where the name is handed on, and so cannot be replaced. */
export function destructuredCodesIn(file: SourceFile): { property: Node; uses?: Node[] }[] {
  return propertiesNamed(file, ...LOCAL_CODES.keys()).flatMap((property) => {
    const { value } = property;
    const picked = is(parentOf(property), 'ObjectPattern') && is(value, 'Identifier');
    if (!picked || !isLocalCode(value, keyOf(property) ?? '')) return [];
    const uses = referencesTo(value);

    const exported = is(ancestorsOf(property)[3], 'ExportNamedDeclaration') || uses.some(isHandedOn);
    return { property, uses: exported ? undefined : uses };
  });
}

function useOf(node: Node, name: string): CodeUse {
  const { path, project } = fileOf(node);
  const user = userOf(node);
  if (isCall(user) && user.arguments[0] === wrapped(node) && makesMcpError(user)) {
    const stub =
      isTestFile(path) && !isInHandler(node) && v1.mayBe(user.callee, 'McpError') && !is(user.callee, 'Super');
    return { node, name, role: stub ? 'stub' : 'raised', call: user };
  }
  const others = comparedWith(node);
  const reads = others.flatMap((other) => readBehind(other, 'code') ?? []);
  if (reads.length > 0 && reads.length === others.length) {
    const bodies = reads.filter(({ owner }) => isBody(owner)).length;
    if (bodies === 0) return { node, name, role: 'compared', reads };
    return { node, name, role: bodies === reads.length ? 'wire' : 'unclear' };
  }
  const object = is(user, 'ObjectProperty') && keyOf(user) === 'code' ? parentOf(user) : undefined;
  if (object) {
    if (keyOf(userOf(object)) === 'error') return { node, name, role: 'wire' };
    const asserts = (call: Node): boolean =>
      isCall(call) && (actualOf(call) !== undefined || calleeName(call) === 'rejects');
    if (ancestorsOf(object).slice(0, 2).some(asserts)) return { node, name, role: 'expected' };
    if (valueAt(object, 'message') && !isTestFile(path)) return { node, name, role: 'wire' };
  }
  return { node, name, role: makesRequests(project) ? 'unclear' : 'wire' };
}

function makesMcpError({ callee }: Call): boolean {
  return classNamed(callee) === 'McpError' || v1.mayBe(callee, 'McpError.fromError');
}

/** The `error` of a JSON-RPC message, which is plain data and keeps its number. */
export function isBody(owner: Node): boolean {
  if (classesOf(owner).has('McpError')) return false;
  const source = resolved(owner);
  const destructured = is(source, 'Identifier') && is(parentOf(source), 'ObjectProperty') ? parentOf(source) : source;
  return keyOf(destructured) === 'error' || v1.pathsOf(owner).some((path) => path.startsWith('JSONRPC'));
}

const makesRequests = perProject((project) => project.files.some((file) => file.calls.some(isRequest)));

export const localCodeUses = perProject((project) => project.moving.flatMap(localCodesIn));

/** The tests of `McpError` under which a timeout or a closed connection is looked for. */
export function guardsOfLocalCodes(project: Project): Guard[] {
  const guards = localCodeUses(project)
    .flatMap((use) => (use.role === 'compared' ? use.reads : []))
    .flatMap(({ owner }) => guardsOn(owner))
    .filter(({ type }) => type && v1.exportNameOf(type) === 'McpError');
  return [...new Map(guards.map((guard) => [guard.test, guard])).values()];
}
