import { endOf } from '../../kit/edits.js';
import { comparedWith } from '../../kit/js/analysis/comparisons.js';
import { wrapInOperation } from '../../kit/js/rewrite/expressions.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { annotationOf, type FunctionNode, is, parametersOf, userOf, within } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';

/** Where v1 called `invalidateCredentials('all')`, v2 passes `'client'` and then `'tokens'`. */
export function admitClientScope(context: RuleContext, method: FunctionNode): void {
  const file = fileOf(method);
  const scopes = within(method, 'StringLiteral').filter((literal) => comparedWith(literal).length > 0);
  const otherwise = within(method, 'IfStatement').some(({ alternate }) => alternate && !is(alternate, 'IfStatement'));
  if (otherwise || scopes.some(({ value }) => value === 'client')) return;

  const client = file.quote('client');
  const [parameter] = parametersOf(method);
  const type = parameter && annotationOf(parameter);
  const allowed = type ? within(type, 'StringLiteral') : [];
  const alls = scopes.filter(({ value }) => value === 'all');
  if (type && alls.length > 0 && allowed.length > 0 && !allowed.some(({ value }) => value === 'client'))
    context.edit(type, [type, ` | ${client}`]);

  for (const all of alls) {
    const user = userOf(all);
    if (is(user, 'ArrayExpression')) context.edit(all, [all, `, ${client}`]);
    else if (is(user, 'SwitchCase'))
      context.edit(file.at(file.text.indexOf(':', endOf(all)) + 1), `\n${file.indentAt(user)}case ${client}:`);
    else if (is(user, 'BinaryExpression')) {
      const joint = user.operator.startsWith('!') ? '&&' : '||';
      const scope = file.textOf(user.left === all ? user.right : user.left);
      wrapInOperation(context, user, joint, '', ` ${joint} ${scope} ${user.operator} ${client}`);
    } else {
      const message =
        "When the client is refused, v2 passes `'client'` and then `'tokens'`, where v1 passed `'all'`. Handle both, or the stale registration is used again.";
      context.report(all, 'blocker', message);
    }
  }
}
