import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import { annotationOf, closest, is, keyOf, MEMBERS, type Node, parentOf } from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { busDoublesIn, listenerParameters } from '../model/executors.js';
import { ARTIFACT_UPDATE, at, BUS, STATUS_UPDATE } from '../model/schema.js';
import { exportNameOf, holds, methodCalls, shapesOf } from '../model/shapes.js';
import { sdkName, surround } from '../rewrite.js';
import { SERVER } from '../targets.js';

const WRAPPERS: Readonly<Record<string, string>> = {
  Message: 'message',
  Task: 'task',
  [STATUS_UPDATE]: 'statusUpdate',
  [ARTIFACT_UPDATE]: 'artifactUpdate',
};

function unwrapParameter(parameter: Node): void {
  const file = fileOf(parameter);
  const { pad } = file.style;
  const annotation = 'typeAnnotation' in parameter ? parameter.typeAnnotation : undefined;
  const name = { start: parameter.start, end: annotation?.start ?? parameter.end };
  const bare =
    file.text[(parameter.start ?? 0) - 1] !== '(' &&
    /^\s*=>/.test(file.text.slice(parameter.end ?? 0, (parameter.end ?? 0) + 5));
  file.wrap(name, `${bare ? '(' : ''}{${pad}data: `, `${pad}}${bare ? ')' : ''}`);
  const type = annotationOf(parameter);
  const isWrapper = is(type, 'TSTypeReference') && exportNameOf(type.typeName) === 'AgentExecutionEvent';
  if (type && !isWrapper && !is(type, 'TSAnyKeyword')) file.wrap(type, `{${pad}data: `, `${pad}}`);
}

/** Reports the first place where a test looks at what a spy on `publish` was given. */
function reportSpy(file: SourceFile): void {
  const isBus = (node: Node): boolean =>
    holds(node, BUS) ||
    file.project.flow.written(node, 'ObjectExpression').some((literal) => busDoublesIn(file.project).has(literal));
  const look = (isTestFile(file.path) ? file.find(...MEMBERS) : []).find(
    (member) =>
      keyOf(member) === 'publish' &&
      /\bmock\.(calls|lastCall)\b|CalledWith\b/.test(
        file.textOf(closest(member, 'ExpressionStatement', 'VariableDeclaration', 'ReturnStatement') ?? member),
      ) &&
      isBus(member.object),
  );
  if (look)
    file.followUp(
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
  runOnProject(project) {
    for (const parameter of listenerParameters(project)) unwrapParameter(parameter);
  },
  run(file) {
    for (const {
      arguments: [event],
    } of methodCalls(file, [BUS, 'ResultManager'], 'publish', 'processEvent')) {
      if (!event) continue;
      const wrapper = at(WRAPPERS, shapesOf(event).join());
      surround(
        event,
        `${wrapper ? `${sdkName(file, SERVER, 'AgentEvent')}.${wrapper}` : helper(file, 'toAgentEvent')}(`,
        ')',
      );
    }
    // These have an overload for each name now, and a bus that forwards both names matches neither.
    for (const {
      arguments: [name],
    } of file.typed ? methodCalls(file, [BUS], 'on', 'off', 'once') : [])
      if (is(name, 'Identifier') && file.project.flow.string(name) === undefined)
        file.wrap(name, '', ` as ${file.quote('event')}`);
    reportSpy(file);
    for (const call of methodCalls(file, ['ExecutionEventQueue'], 'events')) {
      const loop = parentOf(call);
      const event =
        is(loop, 'ForOfStatement') && is(loop.left, 'VariableDeclaration') ? loop.left.declarations[0]?.id : undefined;
      if (event) file.wrap(event, `{${file.style.pad}data: `, `${file.style.pad}}`);
      else
        file.followUp(call, 'blocker', 'This queue now yields `{ kind, data }` wrappers. Read each event from `data`.');
    }
  },
});
