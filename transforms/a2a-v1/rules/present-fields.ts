import { defineRule } from '../../kit/rule.js';
import { declarationOf, isBindingName } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import {
  callOf,
  is,
  isCall,
  isNamed,
  isWritten,
  keyOf,
  MEMBERS,
  memberOn,
  type Node,
  parentOf,
  userOf,
  wrapped,
} from '../../kit/syntax.js';
import { comparedWith, isKnownPresent, isTested } from '../model/conditions.js';
import { mayBeUndefined, refusesUndefined } from '../model/narrowed.js';
import { takenIn } from '../model/reads.js';
import { at, OTHER, REQUIRED_OBJECTS } from '../model/schema.js';
import { fieldRead, holds } from '../model/shapes.js';
import { typeAt } from '../model/types.js';
import { replaceValue } from '../rewrite.js';
import { checksUndefined } from '../settings.js';

/** Whether the end of a member chain is used in a way that takes `undefined` as it comes. */
function toleratesAbsence(node: Node): boolean {
  const next = memberOn(node);
  if (next) return wrapped(node) === node && !isWritten(next) && !callOf(next) && toleratesAbsence(next);
  const user = userOf(node);
  const fallsBack = is(user, 'LogicalExpression') && user.left === wrapped(node);
  const isExpected = isCall(user) && isNamed(user.callee, 'expect');
  return isTested(node) || fallsBack || isExpected || comparedWith(node) !== undefined || is(user, 'TemplateLiteral');
}

/** A `?.` that 0.3 made needless now gives a type with `undefined`, which the place it goes to may not take. */
function assertChain(link: Node): void {
  const next = memberOn(link);
  if (next && wrapped(link) === link) return assertChain(next);
  if (!callOf(link) && mayBeUndefined(link) === false && refusesUndefined(link) && !toleratesAbsence(link))
    fileOf(link).wrap(link, '', '!');
}

export const presentFields = defineRule({
  id: 'a2a-v1/present-fields',
  title: '`status`, `artifact`, `capabilities` and `message` may be `undefined`',
  why: 'The protocol still requires them, but the 1.x types do not say so. A test reads through `?.`; any other use asserts with `!`, which fails where 0.3 would have.',
  before: 'if (task.status.message) show(task.status.message);\nuse(event.artifact.parts);',
  after: 'if (task.status?.message) show(task.status.message);\nuse(event.artifact!.parts);',
  run(file) {
    if (!checksUndefined(file)) return;
    for (const property of file.find('ObjectProperty')) {
      const [pattern, key] = [parentOf(property), keyOf(property)];
      if (
        is(pattern, 'ObjectPattern') &&
        is(property.value, 'ObjectPattern') &&
        !takenIn(file).has(property) &&
        holds(pattern, ...(at(REQUIRED_OBJECTS, key) ?? []))
      )
        file.followUp(
          property,
          'blocker',
          `\`${key}\` may be \`undefined\` in the 1.x types, so it cannot be destructured. Take it whole, and read from it with \`?.\`.`,
        );
    }
    const names = file.find('Identifier').filter((name) => isBindingName(name) && declarationOf(name) !== name);
    for (const read of [...file.find(...MEMBERS), ...names]) {
      const { owners = [], key } = fieldRead(read, /^(status|artifact|capabilities|message)$/) ?? {};
      if (
        !owners.some((owner) => at(REQUIRED_OBJECTS, key)?.includes(owner)) ||
        owners.includes(OTHER) ||
        typeAt(read).loose
      )
        continue;
      const [next, parent] = [memberOn(read), parentOf(read)];
      if (next?.optional) assertChain(next);
      if (
        isWritten(read) ||
        next?.optional ||
        is(parent, 'TSNonNullExpression', 'TSAsExpression') ||
        isKnownPresent(read)
      )
        continue;
      if (
        next &&
        (toleratesAbsence(read) ||
          (is(read, 'OptionalMemberExpression') && next === parent && is(next, 'OptionalMemberExpression')))
      )
        file.wrap(read, '', next.computed ? '?.' : '?');
      else if (next || (!toleratesAbsence(read) && !is(read, 'OptionalMemberExpression')))
        replaceValue(read, [read, '!']);
    }
  },
});
