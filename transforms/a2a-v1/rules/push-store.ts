import { endOf, startOf } from '../../kit/edits.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { gapBefore } from '../../kit/js/rewrite/lists.js';
import { defineRule } from '../../kit/js/rule.js';
import {
  ancestorsOf,
  annotationOf,
  CALLS,
  type Call,
  calleeName,
  type FunctionNode,
  isClass,
  isFunction,
  type Node,
  parametersOf,
  receiverOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { type Implementer, implementersOf, methodOf } from '../model/implementers.js';
import { holds } from '../model/shapes.js';
import { calleesOf } from '../model/types.js';
import { addSecondParameter, bareContext, contextNameIn } from '../rewrite/context-parameter.js';
import { SERVER } from '../targets.js';

const STORE = 'PushNotificationStore';
const METHODS = ['save', 'load', 'delete'];

const isStoreMethod = (call: Call): boolean => METHODS.includes(calleeName(call) ?? '');
const callsSdkStore = (call: Call): boolean => isStoreMethod(call) && holds(receiverOf(call), STORE);

/** A base class of the repository's own may serve other callers, whose arguments must stay where they are. */
const sharesBase = ({ node, inherits }: Implementer): boolean => isClass(node) && node.superClass != null && !inherits;

/** The store methods that get a context parameter, with its name. One that calls another store passes it on. */
const contextsIn = perProject((project) => {
  const methods = implementersOf(project, STORE)
    .filter((store) => !sharesBase(store))
    .flatMap(({ node }) => METHODS.flatMap((name) => methodOf(node, name) ?? []));
  const nameIn = (method: FunctionNode): string | undefined => {
    if (!within(method, ...CALLS).some(callsSdkStore)) return parametersOf(method).length > 1 ? '_context' : undefined;
    return contextNameIn(method);
  };
  return new Map<Node, string>(
    methods.flatMap((method) => [nameIn(method) ?? []].flat().map((name) => [method, name] as const)),
  );
});

export const pushStore = defineRule({
  id: 'a2a-v1/push-store',
  title: 'Push stores take the context second',
  why: '`save` and `delete` get the call context before the config or its id. A store with the old parameters would save the context as a config.',
  before: 'async save(taskId, config) {}',
  after: 'async save(taskId, _context, config) {}',
  runOnProject(project, context) {
    for (const { node } of implementersOf(project, STORE).filter(sharesBase))
      context.report(
        node,
        'blocker',
        'The SDK now calls `save(taskId, context, config)` and `delete(taskId, context, configId)`. This store extends another class, so add the parameter by hand.',
      );
    for (const [method, name] of contextsIn(project)) {
      const [first, second] = isFunction(method) ? parametersOf(method) : [];
      if (!first) continue;
      const file = fileOf(first);
      const parameter =
        name + (annotationOf(first) ? `: ${importsOf(file).name(SERVER, 'ServerCallContext', 'type')}` : '');
      if (second) context.edit(file.at(startOf(second)), `${parameter},${gapBefore(second)}`);
      else addSecondParameter(context, method, first, parameter);
    }
  },
  run(file, context) {
    const contexts = contextsIn(file.project);
    for (const call of file.calls.filter(isStoreMethod)) {
      const [first] = call.arguments;
      const isOwn = contexts.size > 0 && calleesOf(call.callee).some((fn) => contexts.has(fn));
      const passed = ancestorsOf(call)
        .map((at) => contexts.get(at))
        .find(Boolean);
      if (first && (isOwn || callsSdkStore(call)))
        context.edit(file.at(endOf(first)), `, ${passed ?? bareContext(file)}`);
    }
  },
});
