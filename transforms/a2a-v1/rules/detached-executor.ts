import { contains, endOf, startOf } from '../../kit/edits.js';
import { functionsOf } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import { callNamed } from '../../kit/js/syntax/chains.js';
import {
  ancestorsOf,
  type FunctionNode,
  is,
  isCall,
  isMember,
  type Node,
  userOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import { executeMethodsIn, type Publication, publicationsIn } from '../model/executors.js';

const isAwaited = (node: Node): boolean => {
  const user = userOf(node);
  if (isMember(user) || (isCall(user) && user.callee === node)) return isAwaited(user);
  return !is(user, 'ExpressionStatement', 'UnaryExpression');
};

/** The call in `execute` that starts work and does not wait for it, if a publication is part of that work. */
function detachedBy(execute: FunctionNode, { site, call }: Publication): Node | undefined {
  const inside = [site, ...ancestorsOf(site)].filter((at) => contains(execute.body, at));
  if (inside.some((at) => is(at, 'NewExpression') && callNamed(at, /^Promise$/) && isAwaited(at))) return undefined;
  const isAsync = (callee: Node): boolean => functionsOf(callee).some((fn) => fn.async);
  return inside.filter(isCall).findLast((at) => {
    if (at !== site && callNamed(at, /^(setTimeout|setInterval|setImmediate|on|once)$/))
      return !within(execute.body, 'AwaitExpression').some((wait) => startOf(wait) > endOf(at));
    return at !== call && !isAwaited(at) && (callNamed(at, /^(then|catch|finally)$/) || isAsync(at.callee));
  });
}

export const detachedExecutor = defineRule({
  id: 'a2a-v1/detached-executor',
  title: 'The bus closes when `execute` resolves',
  why: 'Events published from a timer, a listener or a promise that `execute` does not wait for are lost, and the task stays as it was.',
  before: 'async execute(context, bus) { work().then(() => bus.publish(done)); }',
  after: 'async execute(context, bus) { await work(); bus.publish(AgentEvent.statusUpdate(done)); }',
  runOnProject(project, context) {
    for (const execute of executeMethodsIn(project)) {
      for (const start of new Set(publicationsIn(execute.body).flatMap((found) => detachedBy(execute, found) ?? [])))
        context.report(
          start,
          'check',
          'The bus now closes when `execute` resolves, so what this publishes later is lost. Await it before returning.',
        );
    }
  },
});
