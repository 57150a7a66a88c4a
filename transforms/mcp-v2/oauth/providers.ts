import { typeBearersOf } from '../../kit/js/analysis/bindings.js';
import { basesOf } from '../../kit/js/analysis/flow/members.js';
import { typeValues } from '../../kit/js/analysis/flow/types.js';
import type { Value } from '../../kit/js/analysis/flow/values.js';
import { isInTest, sourcesOf, valuesAt, writtenNodeOf } from '../../kit/js/analysis/origins.js';
import { shippedFiles } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import {
  type Call,
  CLASSES,
  type FunctionNode,
  is,
  isClass,
  isFunction,
  type Node,
  type NodeOf,
  parentOf,
  spreadsOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { MCP } from '../../mcp/library.js';
import { versionsFor } from '../sdk.js';

const INTERFACE = 'OAuthClientProvider#';

const mayBe = (node: Node, path: string | RegExp): boolean => versionsFor(fileOf(node).project).mayBe(node, path);

/** A class or an object of the repository that serves as an `OAuthClientProvider`. */
export interface Provider {
  readonly node: Node;
  readonly value: Value;
}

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
    ...file.calls.flatMap(providersGivenTo),
  ]);
  return [...new Set(values)].flatMap((value) => {
    const own = value.kind === 'instance' || (value.kind === 'written' && is(value.node, 'ObjectExpression'));
    return own && !isInTest(value.node) ? [{ node: value.node, value }] : [];
  });
}

/** What a call hands to the SDK as its provider. */
export function providersGivenTo(call: Call): readonly Value[] {
  const [first, options] = call.arguments;
  if (first && mayBe(call.callee, /^(auth|withOAuth|fetchToken)$/)) return sourcesOf(first);
  return mayBe(call.callee, /^(StreamableHTTP|SSE)ClientTransport$/) ? valuesAt(options, 'authProvider') : [];
}

const isInterface = (value: Value): boolean =>
  value.kind === 'external' && value.library === MCP && value.path === INTERFACE;

const implementsProvider = (node: NodeOf<'ClassDeclaration' | 'ClassExpression'>): boolean =>
  (node.implements ?? []).some(
    (type) =>
      is(type, 'TSExpressionWithTypeArguments') &&
      (mayBe(type.expression, 'OAuthClientProvider') || typeValues(fileOf(node).project.flow, type).some(isInterface)),
  );

function isTypedAsProvider(object: Node): boolean {
  return valueAt(object, 'saveTokens') !== undefined && typeBearersOf(object).some((node) => mayBe(node, INTERFACE));
}

export function methodsOf({ node, value }: Provider, name: string): FunctionNode[] {
  const members = fileOf(node).project.flow.member([value], name);
  return members.map(writtenNodeOf).filter(isFunction);
}

/** Whether all of a provider's members can be seen: it neither extends nor spreads something from outside. */
export function hasOnlyOwnMembers({ node }: Provider): boolean {
  const { flow } = fileOf(node).project;
  if (isClass(node)) return basesOf(flow, node).every(({ kind }) => kind === 'instance');
  return spreadsOf(node).every(({ argument }) => sourcesOf(argument).every(({ kind }) => kind === 'written'));
}

/** Where a method is declared: itself, or the property that holds it. */
export function methodKeyOf(method: FunctionNode): Node {
  const holder = 'key' in method ? method : parentOf(method);
  return holder && 'key' in holder ? holder.key : method;
}
