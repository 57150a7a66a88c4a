import { contains } from '../../kit/edits.js';
import { isEquality } from '../../kit/expressions.js';
import { importsOf } from '../../kit/imports/editor.js';
import { appendItems, lineEndAfter, startsLine } from '../../kit/lists.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp } from '../../kit/source-file.js';
import { calleeName, closest, is, isClass, keyOf, type Node, valueAt, within } from '../../kit/syntax.js';
import { conditionsAt } from '../model/conditions.js';
import { isNothing } from '../model/enums.js';
import { type Implementer, implementersOf, membersOf, methodOf } from '../model/implementers.js';
import { callsOfExport, exportNameOf } from '../model/shapes.js';
import { sdkName } from '../rewrite.js';
import { ERRORS, SDK } from '../targets.js';

function addList({ node }: Implementer): void {
  const file = fileOf(node);
  const last = membersOf(node).at(-1);
  if (!last) return;
  const { indent, semicolon } = file.style;
  const outer = startsLine(file, last) ? `\n${file.indentAt(last)}` : ' ';
  const type = file.typed ? `: Promise<${importsOf(file).name(SDK, 'ListTasksResponse', 'type')}>` : '';
  const refusal = `throw new ${sdkName(file, ERRORS, 'UnsupportedOperationError')}(${file.quote('This agent does not list tasks')})${semicolon}`;
  const method = `async list()${type} {${outer === ' ' ? outer : outer + indent}${refusal}${outer}}`;
  if (isClass(node)) file.insert(lineEndAfter(file, last), `${outer === ' ' ? '' : '\n'}${outer}${method}`);
  else appendItems(node, method);
}

export const taskStoreList = defineRule({
  id: 'a2a-v1/task-store-list',
  title: 'A task store needs `list`',
  why: 'Protocol 1.0 lets callers list their tasks. The method that is added refuses, which is what 0.3 callers got; a real one must return only the tasks of the caller in `context`.',
  before: 'class Rows implements TaskStore { /* save, load */ }',
  after:
    "class Rows implements TaskStore { /* save, load */ async list() { throw new UnsupportedOperationError('…'); } }",
  runOnProject(project) {
    for (const store of implementersOf(project, 'TaskStore').filter(({ inherits }) => !inherits)) {
      const own = membersOf(store.node).find((member) => keyOf(member) === 'list') ?? methodOf(store.node, 'list');
      if (own) {
        followUp(
          own,
          'blocker',
          'The SDK now calls `list(params, context)` for any caller that asks, and wants `{ tasks, nextPageToken, pageSize, totalSize }`. Rename this method, or make it answer that for the caller alone.',
        );
        continue;
      }
      addList(store);
      if (isTestFile(fileOf(store.node).path)) continue;
      followUp(
        store.node,
        'info',
        "This store got a `list` that refuses. Implement it, for the caller's own tasks only, if 1.0 callers should be able to list them.",
      );
    }
  },
});

export const storeMiss = defineRule({
  id: 'a2a-v1/store-miss',
  title: '`load` is called for tasks that were never saved',
  why: 'The SDK now loads a task before it first saves it. A store that throws on a miss would fail every new task.',
  before: 'if (!row) throw new Error(`No task ${id}`);',
  after: 'if (!row) return undefined;',
  runOnProject(project) {
    const isMiss = (statement: Node): boolean => {
      const [nearest] = conditionsAt(statement).filter(({ test }) =>
        contains(closest(statement, 'IfStatement')?.test ?? {}, test),
      );
      if (
        !nearest ||
        conditionsAt(statement).filter(({ test }) => contains(closest(statement, 'IfStatement')?.test ?? {}, test))
          .length > 1
      )
        return false;
      const { test, holds: truthy } = nearest;
      if (isEquality(test))
        return truthy === test.operator.startsWith('=') && (isNothing(test.right) || keyOf(test.left) === 'length');
      return (
        !truthy &&
        (is(test, 'Identifier', 'MemberExpression') ||
          (is(test, 'CallExpression') && /^(has|exists)/.test(calleeName(test) ?? '')))
      );
    };
    for (const { node } of implementersOf(project, 'TaskStore')) {
      const load = methodOf(node, 'load');
      for (const statement of load ? within(load, 'ThrowStatement').filter(isMiss) : [])
        followUp(
          statement,
          'check',
          '1.x calls `load` before a new task is first saved. If this throws because the task is missing, return `undefined` instead, or every new task fails.',
        );
    }
  },
});

export const storeScope = defineRule({
  id: 'a2a-v1/store-scope',
  title: '`InMemoryTaskStore` keeps each user apart',
  why: "A task is now found only by the user who made it. That closes a leak, but breaks users who share tasks, and code that loads a task without the caller's context.",
  before: 'const store = new InMemoryTaskStore();',
  after: "const store = new InMemoryTaskStore(() => 'everyone'); // only if users must share tasks",
  runOnProject(project) {
    const builders = project.files.flatMap((file) => [
      ...callsOfExport(file, 'jsonRpcHandler', 'restHandler', 'grpcService').map((call) =>
        valueAt(call.arguments[0], 'userBuilder'),
      ),
      ...callsOfExport(file, 'A2AExpressApp', 'ServerCallContext').map((call) => call.arguments[1]),
    ]);
    if (
      !builders.some(
        (builder) => builder && !isNothing(builder) && exportNameOf(builder) !== 'UserBuilder.noAuthentication',
      )
    )
      return;
    const subclasses = implementersOf(project, 'TaskStore').flatMap(({ node, inherits }) => (inherits ? [node] : []));
    for (const call of [...subclasses, ...project.files.flatMap((file) => callsOfExport(file, 'InMemoryTaskStore'))])
      followUp(
        call,
        'check',
        "This store now shows each task only to the user who made it. If users share tasks, or code loads them without the caller's context, pass a function that gives all of them one owner.",
      );
  },
});
