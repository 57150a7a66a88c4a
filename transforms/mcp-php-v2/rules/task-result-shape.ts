import { definePhpRule } from '../../kit/php/rule.js';
import { argumentFor, argumentsOf, nameNodeOf, nameOf, valueFor } from '../../kit/php/syntax/nodes.js';
import { TASK, TASK_CANCEL_RESULT, TASK_GET_RESULT, TASK_MANAGER } from '../sdk.js';

const RENAMED = ['ttl', 'pollInterval'];
const FIELDS = ['taskId', 'status', 'statusMessage', 'createdAt', 'lastUpdatedAt', ...RENAMED];
const newName = (name: string): string => (RENAMED.includes(name) ? `${name}Ms` : name);

export const taskResultShape = definePhpRule({
  id: 'mcp-php-v2/task-result-shape',
  title: "A task's fields have moved",
  why: 'The result of `getTask()` now holds the fields under `->task`, `ttl` and `pollInterval` are `ttlMs` and `pollIntervalMs`, and `cancelTask()` returns only an acknowledgement. A read of an old field gives null and no error.',
  before: '$session->getTask($id)->status;',
  after: '$session->getTask($id)->task->status;',
  runsIn: 'both',
  runOnProject(project, context) {
    const report = (owner: string, fields: readonly string[], advice: (name: string) => string): void => {
      for (const read of project.reads(owner, ...fields))
        context.report(nameNodeOf(read), 'blocker', advice(nameOf(read)));
    };
    report(
      TASK_GET_RESULT,
      FIELDS,
      (name) => `\`->${name}\` on the result of \`getTask()\` is null in v2. Read \`->task->${newName(name)}\`.`,
    );
    report(
      TASK_CANCEL_RESULT,
      FIELDS,
      () => '`cancelTask()` returns an empty acknowledgement in v2. Call `getTask()` for the state of the task.',
    );
    report(TASK, RENAMED, (name) => `A task's \`${name}\` is \`${newName(name)}\` in v2.`);

    for (const call of [...project.constructions(TASK), ...project.calls(TASK_MANAGER, 'createTask')]) {
      for (const argument of RENAMED.flatMap((name) => argumentFor(call, name) ?? [])) {
        context.report(
          argument,
          'blocker',
          `The parameter \`${nameOf(argument)}:\` is \`${newName(nameOf(argument))}:\` in v2.`,
        );
      }
    }
    for (const creation of project.constructions(TASK_GET_RESULT)) {
      const takesTask =
        argumentsOf(creation).length < 2 ||
        argumentFor(creation, 'task') ||
        project.isInstance(valueFor(creation, 'task', 0), TASK);
      if (!takesTask)
        context.report(
          creation,
          'blocker',
          '`TaskGetResult` takes a `Task` in v2, and no longer its fields. Use `TaskGetResult::fromTask()`.',
        );
    }
  },
});
