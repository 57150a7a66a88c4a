import { startOf } from '../../kit/edits.js';
import { defineRule } from '../../kit/js/rule.js';
import { within } from '../../kit/js/syntax/nodes.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { executeMethodsIn, publicationsIn, publishes } from '../model/executors.js';

export const executorError = defineRule({
  id: 'a2a-v1/executor-error',
  title: 'An executor that throws streams a task first',
  why: 'If `execute` throws before it has published a task, a streaming caller now gets a failed task and then the failed status, where it got the status alone.',
  before: "async execute() { throw new Error('No model'); } // streams: status",
  after: "async execute() { throw new Error('No model'); } // streams: task, status",
  once: true,
  runOnProject(project, context) {
    for (const execute of executeMethodsIn(project)) {
      const opening = publicationsIn(execute.body).find(publishes('Task'));
      const early = within(execute.body, 'ThrowStatement').find(
        (statement) => functionOf(statement) === execute && (!opening || startOf(statement) < startOf(opening.site)),
      );
      if (early)
        context.report(
          early,
          'info',
          'A streaming caller now gets a failed task before the failed status when this throws.',
        );
    }
  },
});
