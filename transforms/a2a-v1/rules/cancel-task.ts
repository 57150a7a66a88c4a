import { defineRule } from '../../kit/js/rule.js';
import { stringOf, within } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { type Publication, publicationsIn } from '../model/executors.js';
import { implementersOf, methodOf } from '../model/implementers.js';

/** Whether a publication may leave its task waiting for the caller. */
function mayWait({ call }: Publication): boolean {
  const { flow } = fileOf(call).project;
  const events = call.arguments.flatMap((event) => flow.sources(event)).filter(({ kind }) => kind === 'written');
  const states = flow.member(flow.member(events, 'status'), 'state');
  return states.some(
    (state) => state.kind === 'unknown' || (state.kind === 'written' && /-required$/.test(stringOf(state.node) ?? '')),
  );
}

export const cancelTask = defineRule({
  id: 'a2a-v1/cancel-task',
  title: 'Cancelling a task that waits for input',
  why: 'The bus stays open while a task waits for input or authorisation, so a cancel now reaches `cancelTask`, and hangs unless that publishes a state. 0.3 cancelled such a task by itself.',
  before: 'async cancelTask(taskId) { this.cancelled.add(taskId); }',
  after: 'async cancelTask(taskId, bus) { bus.publish(AgentEvent.statusUpdate(/* canceled */)); }',
  runOnProject(project, context) {
    for (const { node } of implementersOf(project, 'AgentExecutor')) {
      const [execute, cancel] = [methodOf(node, 'execute'), methodOf(node, 'cancelTask')];
      if (!execute || !cancel || !publicationsIn(execute.body).some(mayWait)) continue;
      if (publicationsIn(cancel.body).length === 0 && within(cancel.body, 'ThrowStatement').length === 0)
        context.report(
          cancel,
          'check',
          'Cancelling a task that waits for input now calls this, and hangs because it publishes nothing. Publish a canceled status here, or pass `{ keepBusAliveStates: [] }` as the ninth argument of `DefaultRequestHandler`.',
        );
    }
  },
});
