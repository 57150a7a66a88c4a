import { endOf, startOf } from '../../kit/edits.js';
import { importsOf } from '../../kit/imports/editor.js';
import { startsLine } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp, perProject } from '../../kit/source-file.js';
import {
  ancestorsOf,
  annotationOf,
  CALLS,
  type Call,
  calleeName,
  type FunctionNode,
  isClass,
  isFunction,
  isNamed,
  type Node,
  parametersOf,
  receiverOf,
  within,
} from '../../kit/syntax.js';
import { type Implementer, implementersOf, methodOf } from '../model/implementers.js';
import { holds } from '../model/shapes.js';
import { calleesOf } from '../model/types.js';
import { SERVER } from '../targets.js';
import { bareContext } from './call-context.js';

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
    return within(method, 'Identifier').some((id) => isNamed(id, 'context')) ? 'callContext' : 'context';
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
  runOnProject(project) {
    for (const { node } of implementersOf(project, STORE).filter(sharesBase))
      followUp(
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
      if (second)
        file.insert(startOf(second), `${parameter},${startsLine(file, second) ? `\n${file.indentAt(second)}` : ' '}`);
      else if (startOf(first) === startOf(method)) file.wrap(first, '(', `, ${parameter})`);
      else file.insert(endOf(first), `, ${parameter}`);
    }
  },
  run(file) {
    const contexts = contextsIn(file.project);
    for (const call of file.find(...CALLS).filter(isStoreMethod)) {
      const [first] = call.arguments;
      const isOwn = contexts.size > 0 && calleesOf(call.callee).some((fn) => contexts.has(fn));
      const passed = ancestorsOf(call)
        .map((at) => contexts.get(at))
        .find(Boolean);
      if (first && (isOwn || callsSdkStore(call))) file.insert(endOf(first), `, ${passed ?? bareContext(file)}`);
    }
  },
});
