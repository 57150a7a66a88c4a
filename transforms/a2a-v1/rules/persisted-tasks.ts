import type { Project } from '../../kit/project.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp, perProject } from '../../kit/source-file.js';
import {
  ancestorsOf,
  CALLS,
  type Call,
  calleeName,
  is,
  isCall,
  isNamed,
  type Node,
  parentOf,
  receiverOf,
  returnsOf,
  userOf,
  within,
} from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { dataIn } from '../model/contents.js';
import { gapsIn } from '../model/gaps.js';
import { type Implementer, implementersIn, methodOf } from '../model/implementers.js';
import { take } from '../model/reads.js';
import { OTHER } from '../model/schema.js';
import { holds, holdsData, storedTasksIn } from '../model/shapes.js';
import { sdkName, surround } from '../rewrite.js';
import { SDK } from '../targets.js';

export const isJsonCall = (node: Node | undefined, method: string): node is Call =>
  isCall(node) && calleeName(node) === method && isNamed(receiverOf(node), 'JSON');

const LOGS = /^(log|debug|info|warn|error|trace|\w*Error)$/;

export const isLogged = (call: Call): boolean =>
  ancestorsOf(call).some(
    (at) =>
      isCall(at) &&
      LOGS.test(calleeName(at) ?? '') &&
      at.arguments.some((argument) => ancestorsOf(call).includes(argument) || argument === call),
  );

const isCopy = (stringify: Call): boolean => isJsonCall(userOf(stringify), 'parse');

interface Store {
  readonly node: Implementer['node'];
  readonly writes: readonly Call[];
  readonly reads: readonly Call[];
}

const storesIn = perProject((project): Store[] =>
  implementersIn(project)
    .filter(({ shape }) => shape === 'TaskStore')
    .map(({ node }) => {
      const load = methodOf(node, 'load');
      const loaded = (load ? returnsOf(load) : []).flatMap((result) => project.flow.sources(result));
      const origins = loaded.flatMap((value) =>
        value.kind === 'external' && value.path === 'JSON.parse()' ? (value.origin ?? []) : [],
      );
      const cast = fileOf(node)
        .find(...CALLS)
        .filter(
          (call) => isJsonCall(call, 'parse') && is(parentOf(call), 'TSAsExpression') && holds(parentOf(call), 'Task'),
        );
      const reads = [...new Set([...origins, ...cast])]
        .filter((call) => isJsonCall(call, 'parse'))
        .filter((call) => !isJsonCall(call.arguments[0], 'stringify'));
      const files = [...new Set([node, ...reads].map(fileOf))];
      const writes = files
        .flatMap((file) => file.find(...CALLS))
        .filter((call) => isJsonCall(call, 'stringify') && !isCopy(call) && holds(call.arguments[0], 'Task'));
      return { node, reads, writes };
    }),
);

/** Marks what the stores parse as tasks, so that rules follow those values as they do the SDK's own. */
export function adoptStoredTasks(project: Project): void {
  for (const { reads, writes } of storesIn(project))
    if (writes.length > 0) for (const read of reads) storedTasksIn(project).add(read);
  for (const node of gapsIn(project).keys()) {
    const origins = project.flow
      .sources(node)
      .flatMap((value) => (value.kind === 'external' && value.library === 'global' ? (value.origin ?? []) : []));
    if (origins.length > 0 && origins.every((origin) => storedTasksIn(project).has(origin)))
      gapsIn(project).delete(node);
  }
}

const holdsOnlyData = (node: Node): boolean => holdsData(node) && !holds(node, OTHER);

function isCopyOfData(call: Node): boolean {
  const inner = isJsonCall(call, 'parse') ? call.arguments[0] : undefined;
  return isJsonCall(inner, 'stringify') && inner.arguments.length === 1 && holdsOnlyData(inner.arguments[0] ?? inner);
}

/** Whether `save` hands the task, or a part of it, to anything but a map or another store. */
function handsOver(node: Implementer['node']): boolean {
  const save = methodOf(node, 'save');
  const { flow } = fileOf(node).project;
  return (save ? within(save, ...CALLS) : []).some((call) => {
    const receiver = receiverOf(call);
    const keeps =
      holds(receiver, 'TaskStore') ||
      isNamed(call.callee, 'structuredClone') ||
      isNamed(receiver, 'console') ||
      (flow.functions(call.callee).length > 0 && holdsOnlyData(call)) ||
      (receiver && flow.sources(receiver).some(({ kind }) => kind === 'collection'));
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
  runOnProject(project) {
    for (const { node, reads, writes } of storesIn(project)) {
      const [read] = reads;
      if (read && writes.length > 0) {
        for (const write of writes.map(take))
          surround(write.arguments[0] ?? write, `${sdkName(fileOf(write), SDK, 'Task')}.toJSON(`, ')');
        for (const call of reads) {
          const cast = parentOf(call);
          const whole = is(cast, 'TSAsExpression') && holds(cast, 'Task') ? cast : call;
          fileOf(call).replace(whole, [helper(fileOf(call), 'parseStoredTask'), '(', call, ')']);
        }
        followUp(
          read,
          'check',
          'Rows written by 0.3 are converted as they are read; new rows are 1.0 JSON (`TASK_STATE_COMPLETED`, no `kind`), which 0.3 cannot read. Check queries and other readers of this data, and do not run both versions on one store.',
        );
      } else if (handsOver(node) || writesJson(node)) {
        followUp(
          methodOf(node, 'save') ?? node,
          'blocker',
          "If this store serialises tasks, write `Task.toJSON(task)` and read with `Task.fromJSON`. That damages rows written by 0.3: convert those (`kind === 'task'`) with `legacyPushNotificationToV1StreamResponse(row).payload.value` from `@a2a-js/sdk/compat/v0_3`.",
        );
      }
    }
  },
  run(file) {
    // A copy through JSON would turn file bytes into an object of numbers.
    for (const call of file.find('CallExpression').filter(isCopyOfData)) {
      const [inner] = call.arguments;
      if (isCall(inner)) file.replace(call, ['structuredClone(', take(inner).arguments[0] ?? '', ')']);
    }
  },
});
