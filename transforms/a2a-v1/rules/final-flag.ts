import { loose } from '../../kit/expressions.js';
import { removeItems } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf, referencesTo } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import { type FunctionNode, is, isFunction, type Node, parametersOf, parentOf, valueAt } from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { callSitesOf } from '../model/call-sites.js';
import { takeKeyTests, takeReads } from '../model/reads.js';
import { STATUS_UPDATE } from '../model/schema.js';
import { claimOf } from '../model/shapes.js';
import { removeIfUnused, replaceLink } from '../rewrite.js';

const ENDS_STREAM = /^(completed|failed|canceled|rejected|input-required)$/;

interface Parameter {
  readonly id: Node;
  readonly node: Node;
  readonly index: number;
  readonly fn: FunctionNode;
}

function parameterOf(value: Node | undefined): Parameter | undefined {
  const id = is(value, 'Identifier') ? declarationOf(value) : undefined;
  const node = id && is(parentOf(id), 'AssignmentPattern') ? parentOf(id) : id;
  const fn = node && parentOf(node);
  return id && node && isFunction(fn) ? { id, node, fn, index: parametersOf(fn).indexOf(node) } : undefined;
}

/** The state and the flag as each caller gives them, where they are parameters of one function. */
function pairsOf(state: Node, flag: Node): (readonly [state: Node, flag: Node | undefined])[] {
  const [stateParameter, flagParameter] = [parameterOf(state), parameterOf(flag)];
  const sites = flagParameter && callSitesOf(flagParameter.fn);
  if (!flagParameter || !sites?.length) return [[state, flag]];
  const fallback = is(flagParameter.node, 'AssignmentPattern') ? flagParameter.node.right : undefined;
  return sites.map((site) => [
    (stateParameter?.fn === flagParameter.fn && site.arguments[stateParameter.index]) || state,
    site.arguments[flagParameter.index] ?? fallback,
  ]);
}

function compare(state: Node, flag: Node | undefined): void {
  const { flow } = fileOf(state).project;
  const words = flow.written(state, 'StringLiteral').map(({ value }) => value);
  const flags = flag
    ? flow
        .sources(flag)
        .map((value) => (value.kind === 'written' && is(value.node, 'BooleanLiteral') ? value.node.value : undefined))
    : [false];
  const open = words.find((word) => !ENDS_STREAM.test(word) && word !== 'unknown');
  const ending = words.find((word) => ENDS_STREAM.test(word));
  const report = (message: string): void => fileOf(state).followUp(state, 'check', message);
  if (open && flags.every((value) => value === true))
    report(
      `This update ended the stream with \`final: true\`, and in 1.x the state \`${open}\` does not. Publish a final state, or call \`finished()\` on the bus.`,
    );
  else if (ending && flags.every((value) => value === false))
    report(
      `This update left the stream open with \`final: false\`, and in 1.x the state \`${ending}\` ends it. Events published after it are not streamed.`,
    );
  else if (words.length === 0 || new Set(flags).size > 1 || flags.includes(undefined))
    report(
      '`final` is gone: a stream now ends exactly when the state is completed, failed, canceled, rejected or input-required. Check that the flag followed the state here.',
    );
}

/** Removes a parameter or a constant whose only use was the flag. */
function removeUnused(flag: Node): void {
  const id = is(flag, 'Identifier') ? declarationOf(flag) : undefined;
  if (!is(id, 'Identifier') || referencesTo(id).length > 1) return;
  const file = fileOf(id);
  const parameter = parameterOf(flag);
  if (!parameter) return removeIfUnused(flag);
  const passed = callSitesOf(parameter.fn, true)?.flatMap((site) => site.arguments[parameter.index] ?? []);
  if (passed?.every((argument) => is(argument, 'BooleanLiteral')) && parameter.fn.params.length > 1)
    for (const node of [parameter.node, ...passed]) removeItems(node);
  else if (!id.name.startsWith('_')) file.insert(id.start ?? 0, '_');
}

export const finalFlag = defineRule({
  id: 'a2a-v1/final-flag',
  title: 'The state, not `final`, ends a stream',
  why: 'Status updates have no `final`. A stream ends on completed, failed, canceled, rejected and input-required, and on nothing else.',
  before: "bus.publish({ ...update, status: { state: 'completed' }, final: true });\nif (event.final) done();",
  after: 'bus.publish(/* the update, without `final` */);\nif (isFinal(event)) done();',
  run(file) {
    for (const read of takeReads(file, [STATUS_UPDATE], 'final'))
      replaceLink(read, [helper(file, 'isFinal'), '(', loose(read.object), ')']);
    for (const test of takeKeyTests(file, [STATUS_UPDATE], 'final'))
      file.replace(test, [helper(file, 'isStatusUpdate'), '(', test.right, ')']);
    for (const literal of file.find('ObjectExpression')) {
      const flag = claimOf(literal)?.shape === STATUS_UPDATE ? valueAt(literal, 'final') : undefined;
      if (!flag) continue;
      const status = valueAt(literal, 'status');
      const states = (status ? file.project.flow.written(status, 'ObjectExpression') : []).flatMap(
        (object) => valueAt(object, 'state') ?? [],
      );
      for (const state of states.length > 0 ? states : [flag])
        for (const pair of pairsOf(state, flag)) compare(...pair);
      removeUnused(flag);
    }
  },
});
