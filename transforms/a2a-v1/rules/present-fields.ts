import { runnerPathOf } from '../../kit/js/analysis/test-runner.js';
import { replaceValue } from '../../kit/js/rewrite/expressions.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  callOf,
  is,
  isCall,
  isWritten,
  keyOf,
  memberOn,
  type Node,
  parentOf,
  userOf,
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { comparedWith, isCondition, isKnownPresent } from '../model/conditions.js';
import { handledIn } from '../model/field-uses.js';
import { mayBeUndefined, refusesUndefined } from '../model/narrowed-types.js';
import { checksUndefined } from '../model/package-config.js';
import { entryOf, OTHER, REQUIRED_OBJECTS } from '../model/schema.js';
import { fieldRead, holds } from '../model/shapes.js';
import { readsIn } from '../model/syntax.js';
import { typeAt } from '../model/types.js';

/** Whether the end of a member chain is used in a way that takes `undefined` as it comes. */
function toleratesAbsence(node: Node): boolean {
  const next = memberOn(node);
  if (next) return wrapped(node) === node && !isWritten(next) && !callOf(next) && toleratesAbsence(next);
  const user = userOf(node);
  const fallsBack = is(user, 'LogicalExpression') && user.left === wrapped(node);
  const isExpected = isCall(user) && runnerPathOf(user.callee) === 'expect';
  return (
    isCondition(node) || fallsBack || isExpected || comparedWith(node) !== undefined || is(user, 'TemplateLiteral')
  );
}

/** A `?.` that 0.3 made needless now gives a type with `undefined`, which the place it goes to may not take. */
function assertChain(context: RuleContext, link: Node): void {
  const next = memberOn(link);
  if (next && wrapped(link) === link) return assertChain(context, next);
  if (!callOf(link) && mayBeUndefined(link) === false && refusesUndefined(link) && !toleratesAbsence(link))
    context.edit(link, ['', link, '!']);
}

export const presentFields = defineRule({
  id: 'a2a-v1/present-fields',
  title: '`status`, `artifact`, `capabilities` and `message` may be `undefined`',
  why: 'The protocol still requires them, but the 1.x types do not say so. A test reads through `?.`; any other use asserts with `!`, which fails where 0.3 would have.',
  before: 'if (task.status.message) show(task.status.message);\nuse(event.artifact.parts);',
  after: 'if (task.status?.message) show(task.status.message);\nuse(event.artifact!.parts);',
  run(file, context) {
    if (!checksUndefined(file)) return;
    for (const property of file.find('ObjectProperty')) {
      const [pattern, key] = [parentOf(property), keyOf(property)];
      if (
        is(pattern, 'ObjectPattern') &&
        is(property.value, 'ObjectPattern') &&
        !handledIn(file).has(property) &&
        holds(pattern, ...(entryOf(REQUIRED_OBJECTS, key) ?? []))
      )
        context.report(
          property,
          'blocker',
          `\`${key}\` may be \`undefined\` in the 1.x types, so it cannot be destructured. Take it whole, and read from it with \`?.\`.`,
        );
    }
    for (const read of readsIn(file)) {
      const { owners = [], key } = fieldRead(read, /^(status|artifact|capabilities|message)$/) ?? {};
      const isRequired = owners.some((owner) => entryOf(REQUIRED_OBJECTS, key)?.includes(owner));
      if (!isRequired || owners.includes(OTHER) || typeAt(read).loose) continue;
      const [next, parent] = [memberOn(read), parentOf(read)];
      if (next?.optional) assertChain(context, next);
      const isAsserted = is(parent, 'TSNonNullExpression', 'TSAsExpression');
      if (isWritten(read) || next?.optional || isAsserted || isKnownPresent(read)) continue;
      const isInChain = is(read, 'OptionalMemberExpression') && next === parent && is(next, 'OptionalMemberExpression');
      if (next && (toleratesAbsence(read) || isInChain)) context.edit(read, ['', read, next.computed ? '?.' : '?']);
      else if (next || (!toleratesAbsence(read) && !is(read, 'OptionalMemberExpression')))
        replaceValue(context, read, [read, '!']);
    }
  },
});
