import { readsOf } from '../../kit/js/analysis/bindings.js';
import { isInTest } from '../../kit/js/analysis/origins.js';
import { filesRunBy } from '../../kit/js/project/packages.js';
import { appendItems, objectCode } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { keysOf, type NodeOf } from '../../kit/js/syntax/nodes.js';
import { fileOf, perFile, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { CONTEXT } from '../../mcp/library.js';
import { isContextField, MOVED } from '../context/fields.js';
import { regroup } from '../context/regroup.js';
import { v1 } from '../sdk.js';

const OF_REQUEST = [...MOVED].flatMap(([key, [group]]) => (group === 'mcpReq' ? [key] : []));

/** Whether the code that a test runs reads a field that is now under `mcpReq`, and so throws where that is missing. */
const readsRequest = perFile((test): boolean =>
  filesRunBy(test).some(
    (file) =>
      !isTestFile(file.path) &&
      OF_REQUEST.some((key) => readsOf(file, key).some(({ owner }) => v1.mayBe(owner, CONTEXT))),
  ),
);

/** One object may be given to several calls. */
const updated = perProject(() => new Set<object>());

/** Gives v2's shape to an object that a test passes as a handler's context. `needed` are fields that `mcpReq` must gain. */
export function updateContext(
  context: RuleContext,
  object: NodeOf<'ObjectExpression'>,
  test: SourceFile,
  needed: readonly string[] = [],
): void {
  const keys = keysOf(object);
  if (!isInTest(object) || !keys.every(isContextField) || updated(test.project).has(object)) return;
  const lacksRequest = !keys.some((key) => OF_REQUEST.includes(key));
  const gains = lacksRequest && (needed.length > 0 || readsRequest(test));
  if (gains || needed.length > 0 || keys.some((key) => MOVED.has(key))) updated(test.project).add(object);
  regroup(context, object, v1, needed);
  if (gains) appendItems(context, object, ['mcpReq: ', needed.length > 0 ? objectCode(fileOf(object), needed) : '{}']);
}
