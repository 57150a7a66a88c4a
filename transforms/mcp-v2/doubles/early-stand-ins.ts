import { runnerPathOf } from '../../kit/js/analysis/test-runner.js';
import { statementsOf } from '../../kit/js/rewrite/imports/statements.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { calleeName, is, isCall, receiverOf, within } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { moduleOf } from '../imports/homes.js';
import type { Replacement } from './mock-plan.js';
import type { Mock } from './mocks.js';

const resetsMocks = perProject(({ tree }) =>
  tree.paths.some(
    (path) =>
      /(^|\/)vite(st)?\.[\w.-]+$/.test(path) && /\b(restoreMocks|mockReset)\s*:\s*true/.test(tree.read(path) ?? ''),
  ),
);

/** TypeScript drops an import that nothing uses. */
function isLoadedAtOnce({ call, specifier }: Mock): boolean {
  return statementsOf(fileOf(call))
    .filter((statement) => statement.form === 'import' && moduleOf(statement.specifier) === moduleOf(specifier))
    .some(({ entries }) => entries.some(({ id, typeOnly }) => id && !typeOnly && referencesTo(id).length > 0));
}

/**
 * A factory runs when its module is first imported. Merged with one that the test file imports, it runs before the
 * reset that precedes the first test, and `vi.fn().mockImplementation(f)` would lose `f`. `vi.fn(f)` keeps it.
 */
export function keepEarlyStandIns(context: RuleContext, group: readonly Replacement[]): void {
  if (!group.some(({ mock }) => mock.runner === 'vitest' && isLoadedAtOnce(mock))) return;
  for (const { mock, property } of group) {
    const file = fileOf(mock.call);
    if (!property || isLoadedAtOnce(mock) || !resetsMocks(file.project)) continue;
    for (const call of within(property, 'CallExpression')) {
      const spy = calleeName(call) === 'mockImplementation' ? receiverOf(call) : undefined;
      const isBare = isCall(spy) && spy.arguments.length === 0 && runnerPathOf(spy.callee).endsWith('.fn');
      if (isBare && is(property, 'ObjectProperty') && property.value === call)
        context.edit(call.callee, file.textOf(spy.callee));
    }
  }
}
