import { defineRule } from '../../kit/rule.js';
import { fileOf } from '../../kit/source-file.js';
import { ancestorsOf, CALLS, type Call, calleeName, is, isCall, type Node, receiverOf } from '../../kit/syntax.js';
import { takenIn } from '../model/reads.js';
import { isData, type Shape } from '../model/schema.js';
import { shapesOf } from '../model/shapes.js';
import { typeAt } from '../model/types.js';
import { agentCard } from './agent-card.js';
import { isJsonCall } from './persisted-tasks.js';

const MAX_DEPTH = 3;

/** The SDK data in a value, or in the literals that it is made of. */
function dataIn(node: Node, depth = 0): Shape[] {
  if (fileOf(node).typed && typeAt(node).own.length > 0 && typeAt(node).shapes.length === 0) return [];
  const shapes = shapesOf(node).filter((shape) => isData(shape.replace('~', '')) && shape !== 'File');
  if (shapes.length > 0 || depth === MAX_DEPTH) return shapes;
  return fileOf(node)
    .project.flow.written(node, 'ObjectExpression', 'ArrayExpression')
    .flatMap((literal): (Node | null)[] => (is(literal, 'ObjectExpression') ? literal.properties : literal.elements))
    .flatMap((item) =>
      is(item, 'ObjectProperty') ? item.value : is(item, 'SpreadElement') ? item.argument : (item ?? []),
    )
    .flatMap((value) => dataIn(value, depth + 1));
}

const LOGS = /^(log|debug|info|warn|error|trace|\w*Error)$/;

const isLogged = (call: Call): boolean =>
  ancestorsOf(call).some(
    (at) =>
      isCall(at) &&
      LOGS.test(calleeName(at) ?? '') &&
      at.arguments.some((argument) => ancestorsOf(call).includes(argument) || argument === call),
  );

/** A reply such as `res.json(x)` or `Response.json(x)`. */
const isReply = (call: Call): boolean =>
  receiverOf(call) !== undefined &&
  (calleeName(call) === 'json' ||
    (calleeName(call) === 'send' && /^(res|response|reply)\b/.test(fileOf(call).textOf(call))));

export const serialised = defineRule({
  id: 'a2a-v1/serialised-value',
  title: 'SDK values that are turned into JSON',
  why: 'A 0.3 value was its own wire format. A 1.x value is not: as plain JSON it has numbers for states and roles, `$case` wrappers, and an object of numbers for file bytes.',
  before: 'res.json(task);',
  after: 'res.json(Task.toJSON(task));',
  run(file) {
    for (const call of file.find(...CALLS)) {
      const [value] = call.arguments;
      if (!value || !(isJsonCall(call, 'stringify') || isReply(call)) || takenIn(file).has(call)) continue;
      const shapes = dataIn(value);
      if (shapes.length === 0) continue;
      if (isLogged(call))
        file.followUp(call, 'info', 'This now prints the 1.x form, with numbers for states and roles and no `kind`.');
      else if (shapes.includes('AgentCard'))
        file.followUp(
          call,
          'blocker',
          'This sends the card as the SDK holds it, which neither 0.3 nor 1.0 callers can read. Serve it with `agentCardHandler`, which answers each in its own version, or send `AgentCard.toJSON(card)` for 1.0 alone.',
          agentCard,
        );
      else
        file.followUp(
          call,
          'blocker',
          "This JSON no longer has the 0.3 form: states and roles are numbers, and parts have `content`. Whatever reads it has to change; the type's `toJSON` gives the 1.0 wire form.",
        );
    }
  },
});
