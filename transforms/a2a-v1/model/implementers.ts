import type * as t from '@babel/types';
import { functionsOf } from '../../kit/js/analysis/origins.js';
import type { Project } from '../../kit/js/project/project.js';
import {
  CLASSES,
  type FunctionNode,
  is,
  isClass,
  isFunction,
  keyOf,
  type Node,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { HANDLER_PARTS, looksLikeExecutor } from './library.js';
import { BUS, HANDLER, isData, type Shape } from './schema.js';
import { callsOfExport, shapesOfType, shapesOfValue } from './shapes.js';
import { expectedAt } from './types.js';

/** A class or an object of the repository's that the SDK calls. */
export interface Implementer {
  readonly node: t.Class | t.ObjectExpression;
  readonly shape: Shape;
  /** It extends one of the SDK's classes, so it has every method already. */
  readonly inherits: boolean;
}

const TELLING_METHOD = /^(execute|save|send|publish|sendMessage|createOrGetByTaskId|after)$/;

export const implementersIn = perProject((project): Implementer[] => {
  const { flow } = project;
  const found: Implementer[] = [];
  const add = (node: Implementer['node'], shapes: readonly (Shape | undefined)[], inherits = false): void => {
    const shape = shapes.find((candidate) => candidate !== undefined && !isData(candidate));
    const isKnown = found.some((other) => other.node === node && other.shape === shape);
    if (shape && !isKnown && !project.held.has(fileOf(node).path)) found.push({ node, shape, inherits });
  };
  const addHeldBy = (node: Node | undefined, shape: Shape | undefined): void => {
    for (const value of node ? flow.sources(node) : []) {
      if (value.kind === 'instance') add(value.node, [shape]);
      if (value.kind === 'written' && is(value.node, 'ObjectExpression') && hasMethods(value.node))
        add(value.node, [shape]);
    }
  };
  for (const file of project.files) {
    for (const node of file.find(...CLASSES)) {
      add(node, shapesOfValue(project, flow.values.instance(node)), true);
      add(node, (node.implements ?? []).flatMap(shapesOfType));
    }
    for (const node of file.find(...CLASSES, 'ObjectExpression'))
      if (looksLikeExecutor(isClass(node) ? node.body : node)) add(node, ['AgentExecutor']);
    for (const node of file.find('ObjectExpression').filter(hasMethods)) add(node, expectedAt(node).shapes);
  }
  for (const file of project.files) {
    for (const call of callsOfExport(file, 'DefaultRequestHandler'))
      for (const [index, shape] of HANDLER_PARTS.entries()) addHeldBy(call.arguments[index], shape);
    for (const call of callsOfExport(file, 'jsonRpcHandler', 'restHandler', 'grpcService'))
      addHeldBy(valueAt(call.arguments[0], 'requestHandler'), HANDLER);
    for (const call of callsOfExport(file, 'A2AExpressApp', 'JsonRpcTransportHandler'))
      addHeldBy(call.arguments[0], HANDLER);
    for (const call of callsOfExport(file, 'DefaultPushNotificationSender'))
      addHeldBy(call.arguments[0], 'PushNotificationStore');
    for (const call of callsOfExport(file, 'ExecutionEventQueue')) addHeldBy(call.arguments[0], BUS);
  }
  return found;
});

export const implementersOf = (project: Project, shape: Shape): Implementer[] =>
  implementersIn(project).filter((implementer) => implementer.shape === shape);

/** The repository's own functions for these methods of one of the SDK's interfaces. */
export const methodsOf = (project: Project, shape: Shape, ...names: string[]): FunctionNode[] =>
  implementersOf(project, shape).flatMap(({ node }) => names.flatMap((name) => methodOf(node, name) ?? []));

const hasMethods = (object: t.ObjectExpression): boolean =>
  object.properties.some((property) => TELLING_METHOD.test(keyOf(property) ?? ''));

export const membersOf = (node: Implementer['node']): Node[] => (isClass(node) ? node.body.body : node.properties);

/** The function that a class or an object has, or inherits, under a name. */
export function methodOf(node: Implementer['node'], name: string): FunctionNode | undefined {
  const member = membersOf(node).find((candidate) => keyOf(candidate) === name && !is(candidate, 'TSDeclareMethod'));
  if (isFunction(member)) return member;
  if (!member && isClass(node)) {
    const [base] = node.superClass ? fileOf(node).project.flow.written(node.superClass, ...CLASSES) : [];
    return base && base !== node ? methodOf(base, name) : undefined;
  }
  const value = is(member, 'ObjectProperty', 'ClassProperty') ? member.value : undefined;
  return value ? functionsOf(value)[0] : undefined;
}
