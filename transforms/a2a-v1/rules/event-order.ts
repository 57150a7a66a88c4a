import { contains, startOf } from '../../kit/edits.js';
import { defineRule } from '../../kit/js/rule.js';
import { exits } from '../../kit/js/syntax/conditions.js';
import {
  ancestorsOf,
  closest,
  FUNCTIONS,
  type FunctionNode,
  is,
  type Node,
  parentOf,
} from '../../kit/js/syntax/nodes.js';
import { newTaskTestAround } from '../finders/opening-task.js';
import { executeMethodsIn, type Publication, publicationsIn, publishes } from '../model/executors.js';

/** Whether running one call can be followed by running another, further down in the same function. */
function canFollow(first: Node, second: Node): boolean {
  if (startOf(second) <= startOf(first)) return false;
  const own = [first, ...ancestorsOf(first)].filter((at) => !contains(at, second));
  const fork = parentOf(own.at(-1) ?? first);
  return (
    !is(fork, 'IfStatement', 'SwitchStatement', 'ConditionalExpression') &&
    !own.some((at) => is(at, 'BlockStatement', 'ReturnStatement') && exits(at))
  );
}

/** The publication to look at, where a turn may start with an update and `opening-task` has no test to mend. */
function doubtfulOpening(execute: FunctionNode, all: readonly Publication[]): Publication | undefined {
  const opening = all.find(publishes('Task'));
  const update = all.find(({ shapes }) => shapes[0]?.endsWith('Event'));
  if (!update || all.some(({ shapes }) => shapes.length !== 1)) return undefined;
  if (!opening) return update;
  const opensEveryTurn =
    newTaskTestAround(execute, opening) || closest(opening.site, 'IfStatement', ...FUNCTIONS) === execute;
  return opensEveryTurn ? undefined : opening;
}

export const eventOrder = defineRule({
  id: 'a2a-v1/event-order',
  title: 'After a task, only updates',
  why: 'Once a stream has carried a task, a message or a second task aborts it with error -32004. 0.3 allowed a closing message.',
  before: 'bus.publish(task);\nbus.publish(reply);',
  after:
    'bus.publish(AgentEvent.task(task));\nbus.publish(AgentEvent.statusUpdate(/* completed, with the reply as its message */));',
  runOnProject(project, context) {
    for (const execute of executeMethodsIn(project)) {
      const all = publicationsIn(execute.body);
      const opening = doubtfulOpening(execute, all);
      if (opening)
        context.report(
          opening.site,
          'check',
          'A stream that starts with an update now fails. Make sure that every turn publishes its task first: a new one, or `AgentEvent.task(context.task)`.',
        );
      for (const later of all.filter(publishes('Task', 'Message'))) {
        if (all.some((task) => publishes('Task')(task) && canFollow(task.site, later.site)))
          context.report(
            later.site,
            'check',
            'This can follow a task, which now aborts a stream with -32004. Publish a status update instead, with any reply as its `status.message`.',
          );
      }
    }
  },
});
