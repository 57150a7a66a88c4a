import { type Code, startOf } from '../../kit/edits.js';
import { gapBefore } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { type Call, is, isFunction } from '../../kit/js/syntax/nodes.js';
import { freeNameIn } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';

/** Does something to the server that mcp-handler makes, before the repository's function sets it up. */
export function beforeSetUp(context: RuleContext, call: Call, applied: (server: Code) => Code): void {
  const [file, [setUp]] = [fileOf(call), call.arguments];
  if (!setUp) return;
  const [parameter] = isFunction(setUp) ? setUp.params : [];
  const [first] = isFunction(setUp) && is(setUp.body, 'BlockStatement') ? setUp.body.body : [];
  if (first && is(parameter, 'Identifier')) {
    const gap = gapBefore(first);
    context.edit(file.at(startOf(first)), [
      applied(parameter.name),
      gap.includes('\n') ? file.style.semicolon : ';',
      gap,
    ]);
    return;
  }
  const name = freeNameIn(setUp, 'server');
  // Another rule may wrap the function too, so the parentheses are needed even around a name.
  context.edit(setUp, [`(${name}) => (`, setUp, ')(', applied(name), ')']);
}
