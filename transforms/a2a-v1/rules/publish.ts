import type { Code } from '../../kit/edits.js';
import { endOf, startOf } from '../../kit/edits.js';
import { isTestFile } from '../../kit/js/project/packages.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { annotationOf, closest, is, keyOf, type Node, parentOf } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { helper } from '../helpers/modules.js';
import { busDoublesIn, listenerParameters } from '../model/executors.js';
import { BUS, EVENT_CASES, entryOf } from '../model/schema.js';
import { exportNameOf, holds, literalsBehind, methodCalls, shapesOf } from '../model/shapes.js';
import { sdkName, surround } from '../rewrite/edits.js';
import { SERVER } from '../targets.js';

function unwrapParameter(context: RuleContext, parameter: Node): void {
  const file = fileOf(parameter);
  const inData = (inner: Code): Code => objectCode(file, [['data: ', inner]]);
  const annotation = 'typeAnnotation' in parameter ? parameter.typeAnnotation : undefined;
  const name = { start: parameter.start, end: annotation?.start ?? parameter.end };
  const bare =
    file.text[startOf(parameter) - 1] !== '(' && /^\s*=>/.test(file.text.slice(endOf(parameter), endOf(parameter) + 5));
  context.edit(file.at(name), bare ? ['(', inData(name), ')'] : inData(name));
  const type = annotationOf(parameter);
  const isWrapper = is(type, 'TSTypeReference') && exportNameOf(type.typeName) === 'AgentExecutionEvent';
  if (type && !isWrapper && !is(type, 'TSAnyKeyword')) context.edit(type, inData(type));
}

/** Reports the first place where a test looks at what a spy on `publish` was given. */
function reportSpy(context: RuleContext, file: SourceFile): void {
  const isBus = (node: Node): boolean =>
    holds(node, BUS) || literalsBehind(node).some((literal) => busDoublesIn(file.project).has(literal));
  const look = (isTestFile(file.path) ? file.members : []).find(
    (member) =>
      keyOf(member) === 'publish' &&
      /\bmock\.(calls|lastCall)\b|CalledWith\b/.test(
        file.textOf(closest(member, 'ExpressionStatement', 'VariableDeclaration', 'ReturnStatement') ?? member),
      ) &&
      isBus(member.object),
  );
  if (look)
    context.report(
      look,
      'blocker',
      'This spy now records `{ kind, data }` wrappers. Throughout this file, read each event from `data`, in its 1.x form.',
    );
}

export const publish = defineRule({
  id: 'a2a-v1/publish',
  title: 'Events on the bus are wrapped',
  why: 'The bus carries `{ kind, data }`. Publishing a bare event throws outside any handler, which ends the process.',
  before: "bus.publish(task);\nbus.on('event', (event) => log(event));",
  after: "bus.publish(AgentEvent.task(task));\nbus.on('event', ({ data: event }) => log(event));",
  runOnProject(project, context) {
    for (const parameter of listenerParameters(project)) unwrapParameter(context, parameter);
  },
  run(file, context) {
    for (const call of methodCalls(file, [BUS, 'ResultManager'], 'publish', 'processEvent')) {
      const [event] = call.arguments;
      if (!event) continue;
      const wrapper = entryOf(EVENT_CASES, shapesOf(event).join());
      const wrap = wrapper ? `${sdkName(file, SERVER, 'AgentEvent')}.${wrapper}` : helper(file, 'toAgentEvent');
      surround(context, event, `${wrap}(`, ')');
    }
    // These have an overload for each name now, and a bus that forwards both names matches neither.
    const subscriptions = file.typed ? methodCalls(file, [BUS], 'on', 'off', 'once') : [];
    for (const name of subscriptions.map((call) => call.arguments[0]))
      if (is(name, 'Identifier') && file.project.flow.string(name) === undefined)
        context.edit(name, ['', name, ` as ${file.quote('event')}`]);
    reportSpy(context, file);
    for (const call of methodCalls(file, ['ExecutionEventQueue'], 'events')) {
      const loop = parentOf(call);
      const event =
        is(loop, 'ForOfStatement') && is(loop.left, 'VariableDeclaration') ? loop.left.declarations[0]?.id : undefined;
      if (event) context.edit(event, objectCode(file, [['data: ', event]]));
      else
        context.report(
          call,
          'blocker',
          'This queue now yields `{ kind, data }` wrappers. Read each event from `data`.',
        );
    }
  },
});
