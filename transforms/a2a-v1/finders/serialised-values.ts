import { contains } from '../../kit/edits.js';
import { isTestFile } from '../../kit/js/project/packages.js';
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
  parentOf,
  receiverOf,
  returnsOf,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { dataIn } from '../model/nested-data.js';
import { isCopyOfData, isJsonCall, isLogged } from './json.js';
import { storesIn } from './stored-tasks.js';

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

/** Whether `persisted-tasks` rewrites a call: it writes a store's task, or is half of a copy. */
function isRewrittenJson(call: Call): boolean {
  const outer = parentOf(call);
  const isWrite = storesIn(fileOf(call).project).some(({ reads, writes }) => reads.length > 0 && writes.includes(call));
  return isWrite || (is(outer, 'CallExpression') && outer.arguments[0] === call && isCopyOfData(outer));
}

export const makesJson = (call: Call): boolean => isJsonCall(call, 'stringify') || isReply(call);

/** The places where SDK data becomes JSON, by what the JSON is: only `logged`, a `card`, or other `data`. */
export function serialisedValuesIn(file: SourceFile): { place: Node; sort: 'logged' | 'card' | 'data' }[] {
  const calls = file.calls.filter(
    (call) => makesJson(call) && !isRewrittenJson(call) && !isFailureText(call) && !isSearched(call),
  );
  return [
    ...calls.map((call) => ({ place: call, value: call.arguments[0], logged: isLogged(call) })),
    ...impliedReplies(file).map((value) => ({ place: value, value, logged: false })),
  ].flatMap(({ place, value, logged }) => {
    const shapes = value ? dataIn(value) : [];
    const sent = shapes.includes('AgentCard') ? 'card' : 'data';
    return shapes.length > 0 ? { place, sort: logged ? 'logged' : sent } : [];
  });
}
