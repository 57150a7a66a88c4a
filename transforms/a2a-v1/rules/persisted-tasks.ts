import { functionsOf, sourcesOf } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import { CALLS, is, isCall, isNamed, parentOf, receiverOf, within } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { holdsOnlyData, isCopy, isCopyOfData, isJsonCall, isLogged } from '../finders/json.js';
import { storesIn } from '../finders/stored-tasks.js';
import { helperCall } from '../helpers/modules.js';
import { type Implementer, methodOf } from '../model/implementers.js';
import { dataIn } from '../model/nested-data.js';
import { holds, holdsData } from '../model/shapes.js';
import { sdkName, surround } from '../rewrite/edits.js';
import { SDK } from '../targets.js';

/** Whether `save` hands the task, or a part of it, to anything but a map or another store. */
function passesTaskOut(node: Implementer['node']): boolean {
  const save = methodOf(node, 'save');
  return (save ? within(save, ...CALLS) : []).some((call) => {
    const receiver = receiverOf(call);
    const keeps =
      holds(receiver, 'TaskStore') ||
      isNamed(call.callee, 'structuredClone') ||
      isNamed(receiver, 'console') ||
      (functionsOf(call.callee).length > 0 && holdsOnlyData(call)) ||
      (receiver && sourcesOf(receiver).some(({ kind }) => kind === 'collection'));
    const values = call.arguments.flatMap((argument) => [
      argument,
      ...within(argument, 'ObjectProperty').map(({ value }) => value),
      ...within(argument, 'SpreadElement').map((item) => item.argument),
    ]);
    return !keeps && !isCopyOfData(call) && !(isJsonCall(call, 'stringify') && isCopy(call)) && values.some(holdsData);
  });
}

/** Whether a store writes JSON of something larger than a task, such as a table of them. */
const writesJson = (node: Implementer['node']): boolean =>
  within(node, ...CALLS).some(
    (call) =>
      isJsonCall(call, 'stringify') && !isCopy(call) && !isLogged(call) && dataIn(call.arguments[0] ?? call).length > 0,
  );

export const persistedTasks = defineRule({
  id: 'a2a-v1/persisted-tasks',
  title: 'Stored tasks',
  why: 'Plain JSON of a 1.x task holds numbers for states and mangles file bytes, so tasks are written with `Task.toJSON`. `Task.fromJSON` takes a 0.3 row without complaint and loses its state, roles and files, so rows with `kind: "task"` go through the SDK\'s own converter.',
  before: 'rows.set(id, JSON.stringify(task));\nreturn JSON.parse(row);',
  after: 'rows.set(id, JSON.stringify(Task.toJSON(task)));\nreturn parseStoredTask(JSON.parse(row));',
  runOnProject(project, context) {
    for (const { node, reads, writes } of storesIn(project)) {
      const [read] = reads;
      if (read && writes.length > 0) {
        for (const write of writes)
          surround(context, write.arguments[0] ?? write, `${sdkName(fileOf(write), SDK, 'Task')}.toJSON(`, ')');
        for (const call of reads) {
          const cast = parentOf(call);
          const whole = is(cast, 'TSAsExpression') && holds(cast, 'Task') ? cast : call;
          context.edit(whole, helperCall(fileOf(call), 'parseStoredTask', call));
        }
        context.report(
          read,
          'check',
          'Rows written by 0.3 are converted as they are read; new rows are 1.0 JSON (`TASK_STATE_COMPLETED`, no `kind`), which 0.3 cannot read. Check queries and other readers of this data, and do not run both versions on one store.',
        );
      } else if (passesTaskOut(node) || writesJson(node)) {
        context.report(
          methodOf(node, 'save') ?? node,
          'blocker',
          "If this store serialises tasks, write `Task.toJSON(task)` and read with `Task.fromJSON`. That damages rows written by 0.3: convert those (`kind === 'task'`) with `legacyPushNotificationToV1StreamResponse(row).payload.value` from `@a2a-js/sdk/compat/v0_3`.",
        );
      }
    }
  },
  run(file, context) {
    // A copy through JSON would turn file bytes into an object of numbers.
    for (const call of file.find('CallExpression').filter(isCopyOfData)) {
      const [inner] = call.arguments;
      if (isCall(inner)) context.edit(call, ['structuredClone(', inner.arguments[0] ?? '', ')']);
    }
  },
});
