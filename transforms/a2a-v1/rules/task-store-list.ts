import { isInTest } from '../../kit/js/analysis/origins.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { appendItems, gapBefore, lineEndAfter } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { isClass, keyOf } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { type Implementer, implementersOf, membersOf, methodOf } from '../model/implementers.js';
import { sdkName } from '../rewrite/edits.js';
import { ERRORS, SDK } from '../targets.js';

function addList(context: RuleContext, { node }: Implementer): void {
  const file = fileOf(node);
  const last = membersOf(node).at(-1);
  if (!last) return;
  const { indent, semicolon } = file.style;
  const outer = gapBefore(last);
  const type = file.typed ? `: Promise<${importsOf(file).name(SDK, 'ListTasksResponse', 'type')}>` : '';
  const refusal = `throw new ${sdkName(file, ERRORS, 'UnsupportedOperationError')}(${file.quote('This agent does not list tasks')})${semicolon}`;
  const method = `async list()${type} {${outer === ' ' ? outer : outer + indent}${refusal}${outer}}`;
  if (isClass(node)) context.edit(file.at(lineEndAfter(file, last)), `${outer === ' ' ? '' : '\n'}${outer}${method}`);
  else appendItems(context, node, method);
}

export const taskStoreList = defineRule({
  id: 'a2a-v1/task-store-list',
  title: 'A task store needs `list`',
  why: 'Protocol 1.0 lets callers list their tasks. The method that is added refuses, which is what 0.3 callers got; a real one must return only the tasks of the caller in `context`.',
  before: 'class Rows implements TaskStore { /* save, load */ }',
  after:
    "class Rows implements TaskStore { /* save, load */ async list() { throw new UnsupportedOperationError('…'); } }",
  runOnProject(project, context) {
    for (const store of implementersOf(project, 'TaskStore').filter(({ inherits }) => !inherits)) {
      const own = membersOf(store.node).find((member) => keyOf(member) === 'list') ?? methodOf(store.node, 'list');
      if (own) {
        context.report(
          own,
          'blocker',
          'The SDK now calls `list(params, context)` for any caller that asks, and wants `{ tasks, nextPageToken, pageSize, totalSize }`. Rename this method, or make it answer that for the caller alone.',
        );
        continue;
      }
      addList(context, store);
      if (isInTest(store.node)) continue;
      context.report(
        store.node,
        'info',
        "This store got a `list` that refuses. Implement it, for the caller's own tasks only, if 1.0 callers should be able to list them.",
      );
    }
  },
});
