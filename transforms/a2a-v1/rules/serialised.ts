import { contains } from '../../kit/edits.js';
import type { Value } from '../../kit/flow/values.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp, type SourceFile } from '../../kit/source-file.js';
import {
  ancestorsOf,
  CALLS,
  type Call,
  calleeName,
  closest,
  is,
  isCall,
  isFunction,
  type Node,
  receiverOf,
  returnsOf,
} from '../../kit/syntax.js';
import { dataIn } from '../model/contents.js';
import { A2A } from '../model/library.js';
import { takenIn } from '../model/reads.js';
import { agentCard } from './agent-card.js';
import { isJsonCall, isLogged } from './persisted-tasks.js';

/** Whether a call is part of what an assertion says when it fails. */
const isFailureText = (call: Call): boolean =>
  ancestorsOf(call).some((at) => {
    if (!isCall(at) || !/^assert\b/.test(fileOf(at).textOf(at.callee))) return false;
    const text = at.arguments[/^(assert|ok)$/.test(calleeName(at) ?? '') ? 1 : 2];
    return text !== undefined && contains(text, call);
  });

/** Whether a test only looks for some text of its own in the JSON. */
function isSearched(call: Call): boolean {
  const file = fileOf(call);
  const statement = file.textOf(closest(call, 'ExpressionStatement') ?? call);
  return (
    isTestFile(file.path) &&
    /\b(toContain|toMatch|match|doesNotMatch|includes)\(/.test(statement) &&
    !/\b(kind|state|role)\b/.test(statement)
  );
}

const VALIDATES = /^((safeP|p)arse|validate)(Async|Sync)?$/;
const SENDS = /^(post|put|patch|insert\w*|update\w*|upsert|create|save|set|add|send|write|publish|enqueue|from)$/;

/** Reports SDK data that is given to another package, which checks it against a schema or takes it out of the process. */
function reportHandover(file: SourceFile, call: Call): void {
  const [name = '', receiver] = [calleeName(call), receiverOf(call)];
  const validates = VALIDATES.test(name);
  if (!receiver || isTestFile(file.path) || !(validates || SENDS.test(name))) return;
  const owners = file.project.flow.sources(receiver).filter(({ kind }) => kind !== 'unknown');
  const isForeign = (value: Value): boolean => value.kind === 'external' && ![A2A, 'global'].includes(value.library);
  if (owners.length === 0 || !owners.every(isForeign)) return;
  if (!call.arguments.some((argument) => dataIn(argument, 1).length > 0)) return;
  const change = 'no `kind`, numbers for states and roles, and `content` in each part';
  if (validates)
    file.followUp(
      call,
      'blocker',
      `This checks an SDK value against a schema, and the value now has ${change}. Change the schema, and what reads its result.`,
    );
  else
    file.followUp(
      call,
      'check',
      `This SDK value now has ${change}. If it is stored or sent from here, its readers have to change.`,
    );
}

/** A reply such as `res.json(x)` or `Response.json(x)`. */
const isReply = (call: Call): boolean =>
  receiverOf(call) !== undefined &&
  (calleeName(call) === 'json' ||
    /^((res|response|reply)\b.*\.send|h\.response)$/s.test(fileOf(call).textOf(call.callee)));

/** What a framework sends as JSON without being told to: Koa's `ctx.body`, and what the handler of a card's route returns. */
function impliedReplies(file: SourceFile): Node[] {
  const bodies = file
    .find('AssignmentExpression')
    .filter(({ left }) => /^(ctx|context)(\.response)?\.body$/.test(file.textOf(left)));
  const routes = file
    .find(...CALLS, 'ObjectExpression')
    .map((node): Node[] =>
      isCall(node) ? node.arguments : node.properties.map((item) => (is(item, 'ObjectProperty') ? item.value : item)),
    )
    .filter((items) =>
      items.some(
        (item) =>
          !isFunction(item) && /^[^{(]*(\.well-known\/agent|AGENT_CARD_PATH)/.test(file.textOf(item).replace('${', '')),
      ),
    );
  return [...bodies.map(({ right }) => right), ...routes.flat().filter(isFunction).flatMap(returnsOf)];
}

function report(place: Node, value: Node, onlyShown: boolean): void {
  const shapes = dataIn(value);
  if (shapes.length === 0) return;
  if (onlyShown)
    followUp(place, 'info', 'This now prints the 1.x form, with numbers for states and roles and no `kind`.');
  else if (shapes.includes('AgentCard'))
    followUp(
      place,
      'blocker',
      'This sends the card as the SDK holds it, which neither 0.3 nor 1.0 callers can read. Serve it with `agentCardHandler`, which answers each in its own version, or send `AgentCard.toJSON(card)` for 1.0 alone.',
      agentCard,
    );
  else
    followUp(
      place,
      'blocker',
      "This JSON no longer has the 0.3 form: states and roles are numbers, and parts have `content`. Whatever reads it has to change; the type's `toJSON` gives the 1.0 wire form.",
    );
}

export const serialised = defineRule({
  id: 'a2a-v1/serialised-value',
  title: 'SDK values that are turned into JSON or checked against a schema',
  why: 'A 0.3 value was its own wire format. A 1.x value is not: as plain JSON it has numbers for states and roles, `$case` wrappers, and an object of numbers for file bytes.',
  before: 'res.json(task);',
  after: 'res.json(Task.toJSON(task));',
  run(file) {
    for (const call of file.find(...CALLS)) {
      const [value] = call.arguments;
      if (!value || takenIn(file).has(call)) continue;
      if (!isJsonCall(call, 'stringify') && !isReply(call)) {
        reportHandover(file, call);
        continue;
      }
      if (isFailureText(call) || isSearched(call)) continue;
      report(call, value, isLogged(call));
    }
    for (const value of impliedReplies(file)) report(value, value, false);
  },
});
