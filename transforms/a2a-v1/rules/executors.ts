import type * as t from '@babel/types';
import { contains, endOf, startOf } from '../../kit/edits.js';
import { isEquality } from '../../kit/expressions.js';
import { isMultiline, lineEndAfter } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp } from '../../kit/source-file.js';
import {
  ancestorsOf,
  calleeName,
  closest,
  FUNCTIONS,
  type FunctionNode,
  is,
  isCall,
  isMember,
  type Node,
  parametersOf,
  parentOf,
  stringOf,
  unwrap,
  userOf,
  within,
} from '../../kit/syntax.js';
import { exits } from '../model/conditions.js';
import { isNothing } from '../model/enums.js';
import { executeMethodsIn, type Publication, publicationsIn } from '../model/executors.js';
import { implementersOf, methodOf } from '../model/implementers.js';
import { holds } from '../model/shapes.js';
import { prependStatement, sdkName } from '../rewrite.js';
import { SERVER } from '../targets.js';

const publishes =
  (shape: string) =>
  (found: Publication): boolean =>
    found.shapes.join() === shape;

/** The expression for the existing task in a test of whether there is one, with the outcome that means "none". */
function taskTested(node: Node): { task: Node; whenMissing: boolean } | undefined {
  const test = unwrap(node);
  if (is(test, 'UnaryExpression') && test.operator === '!') {
    const inner = taskTested(test.argument);
    return inner && { ...inner, whenMissing: !inner.whenMissing };
  }
  if (isEquality(test))
    return isNothing(test.right) && taskTested(test.left)
      ? { task: test.left, whenMissing: test.operator.startsWith('=') }
      : undefined;
  return (is(test, 'Identifier') || isMember(test)) && holds(test, 'Task')
    ? { task: test, whenMissing: false }
    : undefined;
}

/** Publishes the existing task where only a new one was published. False if the code has no such test. */
function reopen(execute: FunctionNode, opening: Publication): boolean {
  const statement = ancestorsOf(opening.site).find(
    (at): at is t.IfStatement => is(at, 'IfStatement') && taskTested(at.test) !== undefined,
  );
  const tested = statement && taskTested(statement.test);
  const bus = parametersOf(execute)[1];
  if (!statement || !tested || !is(bus, 'Identifier')) return false;
  const [forNew, forExisting] = tested.whenMissing
    ? [statement.consequent, statement.alternate]
    : [statement.alternate, statement.consequent];
  if (!forNew || !contains(forNew, opening.site)) return true;
  if (
    forExisting &&
    publicationsIn(forExisting).some((found) => publishes('Task')(found) || publishes('Message')(found))
  )
    return true;
  const file = fileOf(statement);
  const { indent, semicolon } = file.style;
  const line = `${bus.name}.publish(${sdkName(file, SERVER, 'AgentEvent')}.task(${file.textOf(tested.task)}))${semicolon}`;
  const outer = `\n${file.indentAt(statement)}`;
  if (forExisting) prependStatement(forExisting, line);
  else if (is(forNew, 'BlockStatement') && isMultiline(file, forNew))
    file.insert(endOf(statement), ` else {${outer}${indent}${line}${outer}}`);
  else file.insert(lineEndAfter(file, statement), `${outer}else ${line}`);
  return true;
}

export const openingTask = defineRule({
  id: 'a2a-v1/opening-task',
  title: 'Every turn opens with its task',
  why: 'A stream must start with a task or a message. An executor that publishes the task only when it is new fails on each streamed second turn; blocking sends hide this.',
  before: 'if (!context.task) bus.publish(newTask);',
  after: 'if (!context.task) bus.publish(AgentEvent.task(newTask));\nelse bus.publish(AgentEvent.task(context.task));',
  runOnProject(project) {
    for (const execute of executeMethodsIn(project)) {
      const all = publicationsIn(execute.body);
      const opening = all.find(publishes('Task'));
      const update = all.find(({ shapes }) => shapes.length === 1 && shapes[0]?.endsWith('Event'));
      if (
        opening &&
        (reopen(execute, opening) || closest(opening.site, 'IfStatement', ...FUNCTIONS) === execute || !update)
      )
        continue;
      if (update && !all.some(({ shapes }) => shapes.length !== 1))
        followUp(
          (opening ?? update).site,
          'check',
          'A stream that starts with an update now fails. Make sure that every turn publishes its task first: a new one, or `AgentEvent.task(context.task)`.',
          eventOrder,
        );
    }
  },
});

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

export const eventOrder = defineRule({
  id: 'a2a-v1/event-order',
  title: 'After a task, only updates',
  why: 'Once a stream has carried a task, a message or a second task aborts it with error -32004. 0.3 allowed a closing message.',
  before: 'bus.publish(task);\nbus.publish(reply);',
  after:
    'bus.publish(AgentEvent.task(task));\nbus.publish(AgentEvent.statusUpdate(/* completed, with the reply as its message */));',
  runOnProject(project) {
    for (const execute of executeMethodsIn(project)) {
      const all = publicationsIn(execute.body);
      for (const later of all.filter((found) => publishes('Task')(found) || publishes('Message')(found))) {
        if (all.some((task) => publishes('Task')(task) && canFollow(task.site, later.site)))
          followUp(
            later.site,
            'check',
            'This can follow a task, which now aborts a stream with -32004. Publish a status update instead, with any reply as its `status.message`.',
          );
      }
    }
  },
});

const isAwaited = (node: Node): boolean => {
  const user = userOf(node);
  if (isMember(user) || (isCall(user) && user.callee === node)) return isAwaited(user);
  return !is(user, 'ExpressionStatement', 'UnaryExpression');
};

/** The call in `execute` that starts work and does not wait for it, if a publication is part of that work. */
function detachedBy(execute: FunctionNode, { site, call }: Publication): Node | undefined {
  const inside = [site, ...ancestorsOf(site)].filter((at) => contains(execute.body, at));
  if (inside.some((at) => is(at, 'NewExpression') && calleeName(at) === 'Promise' && isAwaited(at))) return undefined;
  const isAsync = (callee: Node): boolean =>
    fileOf(callee)
      .project.flow.functions(callee)
      .some((fn) => fn.async);
  return inside.filter(isCall).findLast((at) => {
    const name = calleeName(at) ?? '';
    if (at !== site && /^(setTimeout|setInterval|setImmediate|on|once)$/.test(name))
      return !within(execute.body, 'AwaitExpression').some((wait) => startOf(wait) > endOf(at));
    return at !== call && !isAwaited(at) && (/^(then|catch|finally)$/.test(name) || isAsync(at.callee));
  });
}

export const detachedExecutor = defineRule({
  id: 'a2a-v1/detached-executor',
  title: 'The bus closes when `execute` resolves',
  why: 'Events published from a timer, a listener or a promise that `execute` does not wait for are lost, and the task stays as it was.',
  before: 'async execute(context, bus) { work().then(() => bus.publish(done)); }',
  after: 'async execute(context, bus) { await work(); bus.publish(AgentEvent.statusUpdate(done)); }',
  runOnProject(project) {
    for (const execute of executeMethodsIn(project)) {
      for (const start of new Set(publicationsIn(execute.body).flatMap((found) => detachedBy(execute, found) ?? [])))
        followUp(
          start,
          'check',
          'The bus now closes when `execute` resolves, so what this publishes later is lost. Await it before returning.',
        );
    }
  },
});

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
  runOnProject(project) {
    for (const { node } of implementersOf(project, 'AgentExecutor')) {
      const [execute, cancel] = [methodOf(node, 'execute'), methodOf(node, 'cancelTask')];
      if (!execute || !cancel || !publicationsIn(execute.body).some(mayWait)) continue;
      if (publicationsIn(cancel.body).length === 0 && within(cancel.body, 'ThrowStatement').length === 0)
        followUp(
          cancel,
          'check',
          'Cancelling a task that waits for input now calls this, and hangs because it publishes nothing. Publish a canceled status here, or pass `{ keepBusAliveStates: [] }` as the ninth argument of `DefaultRequestHandler`.',
        );
    }
  },
});

export const executorError = defineRule({
  id: 'a2a-v1/executor-error',
  title: 'An executor that throws streams a task first',
  why: 'If `execute` throws before it has published a task, a streaming caller now gets a failed task and then the failed status, where it got the status alone.',
  before: "async execute() { throw new Error('No model'); } // streams: status",
  after: "async execute() { throw new Error('No model'); } // streams: task, status",
  once: true,
  runOnProject(project) {
    for (const execute of executeMethodsIn(project)) {
      const opening = publicationsIn(execute.body).find(publishes('Task'));
      const early = within(execute.body, 'ThrowStatement').find(
        (statement) =>
          closest(statement, ...FUNCTIONS) === execute && (!opening || startOf(statement) < startOf(opening.site)),
      );
      if (early)
        followUp(early, 'info', 'A streaming caller now gets a failed task before the failed status when this throws.');
    }
  },
});
