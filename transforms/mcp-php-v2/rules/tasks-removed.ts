import { definePhpRule } from '../../kit/php/rule.js';
import { shortName } from '../../kit/php/syntax/names.js';
import { argumentFor, isNull, nameNodeOf, nameOf } from '../../kit/php/syntax/nodes.js';
import { CLIENT_CAPABILITIES, CLIENT_SESSION, SERVER_CAPABILITIES, SERVER_EXCEPTION, TASK_MANAGER } from '../sdk.js';

const POLL =
  'Keep the ids of your tasks and poll `getTask()`; a finished task has its outcome in `->result`, an array.';
const REMOVED_METHODS: readonly (readonly [owner: string, methods: readonly string[], instead: string])[] = [
  [CLIENT_SESSION, ['listTasks', 'getTaskResult'], POLL],
  [
    TASK_MANAGER,
    ['listTasks', 'getResult', 'setResult'],
    'The outcome of a task is now stored with the task and served by `tasks/get`.',
  ],
  [SERVER_EXCEPTION, ['taskNotCancellable', 'taskResultNotAvailable'], 'The new Tasks extension has no such error.'],
];
const REMOVED_CLASSES = [
  'TaskCapability',
  'TaskStatusNotification',
  'TaskListRequest',
  'TaskListResult',
  'TaskResultRequest',
];
const TASKS_POSITIONS = { [CLIENT_CAPABILITIES]: 4, [SERVER_CAPABILITIES]: 6 };
const NO_CAPABILITY = 'Capabilities have no `tasks` in v2. Tasks are an extension, declared under `extensions`.';

export const tasksRemoved = definePhpRule({
  id: 'mcp-php-v2/tasks-removed',
  title: 'The experimental Tasks API is gone',
  why: `v2 replaces it with the Tasks extension and keeps none of the old names. ${POLL}`,
  before: '$outcome = $session->getTaskResult($id);',
  after: '$outcome = $session->getTask($id)->result;',
  runsIn: 'both',
  runOnProject(project, context) {
    for (const [owner, methods, instead] of REMOVED_METHODS) {
      for (const call of project.calls(owner, ...methods).filter((call) => project.calleesOf(call).length === 0)) {
        context.report(
          nameNodeOf(call),
          'blocker',
          `\`${shortName(owner)}::${nameOf(call)}()\` is gone in v2. ${instead}`,
        );
      }
    }
    for (const [owner, position] of Object.entries(TASKS_POSITIONS)) {
      for (const read of project.reads(owner, 'tasks')) context.report(read, 'blocker', NO_CAPABILITY);
      for (const creation of project.constructions(owner)) {
        const named = argumentFor(creation, 'tasks');
        const positional = argumentFor(creation, 'tasks', position)?.children.at(-1);
        const isOld = named ?? (!isNull(positional) && project.isInstance(positional, 'Mcp\\Types\\TaskCapability'));
        if (isOld) context.report(named ?? creation, 'blocker', NO_CAPABILITY);
      }
    }
    for (const removed of REMOVED_CLASSES) {
      for (const reference of project.references(`Mcp\\Types\\${removed}`))
        context.report(
          reference,
          'blocker',
          `\`${removed}\` is gone in v2, with the rest of the experimental Tasks API. Move to the Tasks extension.`,
        );
    }
  },
});
