import { startOf } from '../../kit/edits.js';
import { sourcesOf, writtenNodeOf } from '../../kit/js/analysis/origins.js';
import { removeItems } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { loose } from '../../kit/js/syntax/expressions.js';
import { is, type Node, valueAt } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { bindingOf, parameterOf } from '../../kit/js/syntax/variables.js';
import { helperCall } from '../helpers/modules.js';
import { argumentsPassedTo, callSitesOf } from '../model/call-sites.js';
import { handleKeyTests, handleReads } from '../model/field-uses.js';
import { STATUS_UPDATE } from '../model/schema.js';
import { literalsBehind, literalsOf } from '../model/shapes.js';
import { removeIfUnused, replaceLink } from '../rewrite/edits.js';

const ENDS_STREAM = /^(completed|failed|canceled|rejected|input-required)$/;

/** The state and the flag as each caller gives them, where they are parameters of one function. */
function pairsOf(state: Node, flag: Node): (readonly [state: Node, flag: Node | undefined])[] {
  const [stateParameter, flagParameter] = [state, flag].map(bindingOf).map(parameterOf);
  const sites = flagParameter && callSitesOf(flagParameter.fn);
  if (!flagParameter || !sites?.length) return [[state, flag]];
  return sites.map((site) => [
    (stateParameter?.fn === flagParameter.fn && site.arguments[stateParameter.index]) || state,
    site.arguments[flagParameter.index] ?? flagParameter.fallback,
  ]);
}

function reportMismatch(context: RuleContext, state: Node, flag: Node | undefined): void {
  const { flow } = fileOf(state).project;
  const words = flow.written(state, 'StringLiteral').map(({ value }) => value);
  const written = flag && sourcesOf(flag).map(writtenNodeOf);
  const flags = written?.map((node) => (is(node, 'BooleanLiteral') ? node.value : undefined)) ?? [false];
  const open = words.find((word) => !ENDS_STREAM.test(word) && word !== 'unknown');
  const ending = words.find((word) => ENDS_STREAM.test(word));
  const report = (message: string): void => context.report(state, 'check', message);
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
function removeUnused(context: RuleContext, flag: Node): void {
  const id = bindingOf(flag);
  if (!id || referencesTo(id).length > 1) return;
  const parameter = parameterOf(id);
  if (!parameter) return removeIfUnused(context, flag);
  const passed = argumentsPassedTo(id, true);
  if (passed?.every((argument) => is(argument, 'BooleanLiteral')) && parameter.fn.params.length > 1)
    for (const node of [parameter.node, ...passed]) removeItems(context, node);
  else if (!id.name.startsWith('_')) context.edit(fileOf(id).at(startOf(id)), '_');
}

export const finalFlag = defineRule({
  id: 'a2a-v1/final-flag',
  title: 'The state, not `final`, ends a stream',
  why: 'Status updates have no `final`. A stream ends on completed, failed, canceled, rejected and input-required, and on nothing else.',
  before: "bus.publish({ ...update, status: { state: 'completed' }, final: true });\nif (event.final) done();",
  after: 'bus.publish(/* the update, without `final` */);\nif (isFinal(event)) done();',
  run(file, context) {
    for (const read of handleReads(file, [STATUS_UPDATE], 'final'))
      replaceLink(context, read, helperCall(file, 'isFinal', loose(read.object)));
    for (const test of handleKeyTests(file, [STATUS_UPDATE], 'final'))
      context.edit(test, helperCall(file, 'isStatusUpdate', test.right));
    for (const literal of literalsOf(file, STATUS_UPDATE)) {
      const flag = valueAt(literal, 'final');
      if (!flag) continue;
      const status = valueAt(literal, 'status');
      const states = literalsBehind(status).flatMap((object) => valueAt(object, 'state') ?? []);
      for (const state of states.length > 0 ? states : [flag])
        for (const pair of pairsOf(state, flag)) reportMismatch(context, ...pair);
      removeUnused(context, flag);
    }
  },
});
