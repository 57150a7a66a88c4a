import { basesOf } from '../../kit/flow/members.js';
import { typeValues } from '../../kit/flow/types.js';
import type { Value } from '../../kit/flow/values.js';
import { isTestFile } from '../../kit/packages.js';
import type { Project } from '../../kit/project.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  CALLS,
  type Call,
  CLASSES,
  closest,
  FUNCTIONS,
  type FunctionNode,
  is,
  isClass,
  isFunction,
  type Node,
  parentOf,
  userOf,
  valueAt,
  wrapped,
} from '../../kit/syntax.js';
import { MCP } from '../../mcp/library.js';
import { pathsOf } from '../sdk.js';

const INTERFACE = 'OAuthClientProvider#';

/** A class or an object of the repository that serves as an `OAuthClientProvider`. */
export interface Provider {
  readonly node: Node;
  readonly value: Value;
}

/** The files whose OAuth code runs for users. */
export const shippedFiles = (project: Project): SourceFile[] =>
  project.files.filter(({ path }) => !project.held.has(path) && !isTestFile(path));

/** The providers that are declared as one, or handed to the SDK as one. */
export function providersIn(project: Project): Provider[] {
  const { flow } = project;
  const values = shippedFiles(project).flatMap((file) => [
    ...file
      .find(...CLASSES)
      .filter(implementsProvider)
      .map((node) => flow.values.instance(node)),
    ...file
      .find('ObjectExpression')
      .filter(isTypedAsProvider)
      .map((node) => flow.values.written(node)),
    ...file.find(...CALLS).flatMap(providersGivenTo),
  ]);
  return [...new Set(values)].flatMap((value) => {
    const own = value.kind === 'instance' || (value.kind === 'written' && is(value.node, 'ObjectExpression'));
    return own && !isTestFile(fileOf(value.node).path) ? [{ node: value.node, value }] : [];
  });
}

/** What a call hands to the SDK as its provider. */
export function providersGivenTo(call: Call): readonly Value[] {
  const { flow } = fileOf(call).project;
  const [first, options] = call.arguments;
  if (!first || (is(call, 'CallExpression') && !/auth/i.test(fileOf(call).textOf(call)))) return [];
  const paths = pathsOf(call.callee);
  if (paths.some((path) => /^(auth|withOAuth|fetchToken)$/.test(path))) return flow.sources(first);
  const transport = options && paths.some((path) => /^(StreamableHTTP|SSE)ClientTransport$/.test(path));
  return transport ? flow.member(flow.sources(options), 'authProvider') : [];
}

function implementsProvider(node: Node): boolean {
  if (!isClass(node)) return false;
  const { flow } = fileOf(node).project;
  return (node.implements ?? []).some(
    (type) =>
      is(type, 'TSExpressionWithTypeArguments') &&
      (pathsOf(type.expression).includes('OAuthClientProvider') ||
        typeValues(flow, type).some(
          (value) => value.kind === 'external' && value.library === MCP && value.path === INTERFACE,
        )),
  );
}

function isTypedAsProvider(object: Node): boolean {
  if (!valueAt(object, 'saveTokens')) return false;
  const user = userOf(object);
  const fn = is(user, 'ReturnStatement') ? closest(user, ...FUNCTIONS) : user;
  const declared = is(user, 'VariableDeclarator') ? user.id : isFunction(fn) ? fn.returnType : undefined;
  return [wrapped(object), declared].some((node) => node && pathsOf(node).includes(INTERFACE));
}

export function methodsOf({ node, value }: Provider, name: string): FunctionNode[] {
  const members = fileOf(node).project.flow.member([value], name);
  return members.flatMap((member) => (member.kind === 'written' && isFunction(member.node) ? [member.node] : []));
}

/** Whether all of a provider's members can be seen: it neither extends nor spreads something from outside. */
export function isClosed({ node }: Provider): boolean {
  const { flow } = fileOf(node).project;
  if (isClass(node)) return basesOf(flow, node).every(({ kind }) => kind === 'instance');
  const spreads = is(node, 'ObjectExpression') ? node.properties.filter((item) => is(item, 'SpreadElement')) : [];
  return spreads.every(({ argument }) => flow.sources(argument).every(({ kind }) => kind === 'written'));
}

/** Where a method is declared: itself, or the property that holds it. */
export function placeOf(method: FunctionNode): Node {
  const holder = 'key' in method ? method : parentOf(method);
  return holder && 'key' in holder ? holder.key : method;
}
