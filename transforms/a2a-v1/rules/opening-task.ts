import { contains, endOf } from '../../kit/edits.js';
import { isMultiline, lineEndAfter } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { is } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { type NewTaskTest, newTaskTestAround } from '../finders/opening-task.js';
import { executeMethodsIn, type Publication, publicationsIn, publishes } from '../model/executors.js';
import { prependStatement, sdkName } from '../rewrite/edits.js';
import { SERVER } from '../targets.js';

/** Publishes the existing task where only a new one was published. */
function publishExistingTask(context: RuleContext, test: NewTaskTest, opening: Publication): void {
  const { statement, task, whenMissing, bus } = test;
  const [forNew, forExisting] = whenMissing
    ? [statement.consequent, statement.alternate]
    : [statement.alternate, statement.consequent];
  if (!forNew || !contains(forNew, opening.site)) return;
  if (forExisting && publicationsIn(forExisting).some(publishes('Task', 'Message'))) return;
  const file = fileOf(statement);
  const { indent, semicolon } = file.style;
  const line = `${bus}.publish(${sdkName(file, SERVER, 'AgentEvent')}.task(${file.textOf(task)}))${semicolon}`;
  const outer = `\n${file.indentAt(statement)}`;
  if (forExisting) prependStatement(context, forExisting, line);
  else if (is(forNew, 'BlockStatement') && isMultiline(file, forNew))
    context.edit(file.at(endOf(statement)), ` else {${outer}${indent}${line}${outer}}`);
  else context.edit(file.at(lineEndAfter(file, statement)), `${outer}else ${line}`);
}

export const openingTask = defineRule({
  id: 'a2a-v1/opening-task',
  title: 'Every turn opens with its task',
  why: 'A stream must start with a task or a message. An executor that publishes the task only when it is new fails on each streamed second turn; blocking sends hide this.',
  before: 'if (!context.task) bus.publish(newTask);',
  after: 'if (!context.task) bus.publish(AgentEvent.task(newTask));\nelse bus.publish(AgentEvent.task(context.task));',
  runOnProject(project, context) {
    for (const execute of executeMethodsIn(project)) {
      const opening = publicationsIn(execute.body).find(publishes('Task'));
      const test = opening && newTaskTestAround(execute, opening);
      if (test) publishExistingTask(context, test, opening);
    }
  },
});
