import { renameMember } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf, referencesTo } from '../../kit/scope.js';
import { followUp, type SourceFile } from '../../kit/source-file.js';
import {
  calleeName,
  closest,
  is,
  isCall,
  keyOf,
  MEMBERS,
  memberOn,
  type Node,
  parentOf,
  stringOf,
  unwrap,
  userOf,
  within,
} from '../../kit/syntax.js';
import { pathsOf } from '../sdk.js';
import { makersOf } from '../zod/groups.js';
import { zodPlan } from '../zod/plan.js';
import { isZodAt, majorOfValue, pathOf, zodValues } from '../zod/values.js';

const OLD_WORDING =
  /^invalid_(enum_value|string|literal|date|union_discriminator)$|^Required$|: Required\b|^Expected \w+, received|^Invalid enum value|must contain at (least|most)|^Number must be (greater|less)/;

export const zodErrors = defineRule({
  id: 'mcp-v2/zod-errors',
  title: 'zod 4 errors have `.issues`, new codes and new wording',
  why: '`error.errors` is `undefined` in zod 4. Default messages are reworded, `invalid_enum_value` and `invalid_literal` are now `invalid_value`, and `invalid_string` is `invalid_format`.',
  before: 'result.error.errors.map(explain)',
  after: 'result.error.issues.map(explain)',
  runOnProject(project) {
    const { moving } = zodPlan(project);
    const reached = project.graph.withImporters([...moving].map(({ path }) => path));
    const parsesMoved = (node: Node): boolean =>
      within(node, 'CallExpression').some(
        (call) =>
          /arse(Async)?$/.test(calleeName(call) ?? '') &&
          makersOf(zodValues(call.callee)).some((file) => moving.has(file)),
      );
    for (const file of project.parsed.filter(({ path }) => reached.has(path))) {
      if (!moving.has(file) && !parsesMoved(file.program)) continue;
      renameErrors(file, parsesMoved);
      for (const literal of file
        .find('StringLiteral')
        .filter((node) => OLD_WORDING.test(node.value) && isCompared(node)))
        followUp(
          literal,
          'check',
          "zod 4 has other default messages and issue codes, so this may no longer match. Compare with zod 4's.",
        );
    }
  },
  run(file) {
    // The SDK's own schemas are zod 4 now, whatever the project's are.
    if (!/ZodError|\.errors\b/.test(file.text)) return;
    for (const member of file.find(...MEMBERS)) {
      if (keyOf(member) === 'errors' && isSdkAt(member.object, /arse(Async)?\(\)\.error$/))
        renameMember(member, 'issues');
    }
    if (zodPlan(file.project).moving.has(file)) return;
    for (const { right } of file.match('BinaryExpression', { operator: 'instanceof' })) {
      const attempt = closest(right, 'TryStatement')?.block;
      const old = zodValues(right).some((value) => pathOf(value) === 'ZodError' && majorOfValue(value, right) === 3);
      if (old && attempt && within(attempt, 'CallExpression').some(({ callee }) => isSdkAt(callee, /\.parse(Async)?$/)))
        followUp(
          right,
          'check',
          "The SDK's schemas throw zod 4 errors, which this zod 3 class does not match. Use `safeParse()` for them.",
        );
    }
  },
});

const isSdkAt = (node: Node, ending: RegExp): boolean =>
  pathsOf(node).some((path) => /^\w+Schema\./.test(path) && ending.test(path));

/** `.issues` is the same list in both majors, so it is right even where an error may be of either. */
function renameErrors(file: SourceFile, parsesMoved: (node: Node) => boolean): void {
  for (const member of file.find(...MEMBERS).filter((node) => keyOf(node) === 'errors')) {
    if (isZodError(member.object)) renameMember(member, 'issues');
    else {
      const caught = unwrap(member.object);
      const clause = is(caught, 'Identifier') ? parentOf(declarationOf(caught) ?? caught) : undefined;
      const attempt = is(clause, 'CatchClause') ? closest(clause, 'TryStatement') : undefined;
      if (attempt && parsesMoved(attempt.block))
        followUp(member.property, 'check', 'A zod 4 error has no `.errors`. If this can be one, read `.issues`.');
    }
  }
  for (const property of file.find('ObjectProperty').filter((node) => keyOf(node) === 'errors')) {
    const pattern = parentOf(property);
    const declarator = pattern && parentOf(pattern);
    const source = is(declarator, 'VariableDeclarator') ? declarator.init : pattern;
    if (!is(pattern, 'ObjectPattern') || !source || !isZodError(source)) continue;
    if (property.shorthand) file.wrap(property, 'issues: ', '');
    else file.replace(property.key, 'issues');
  }
}

function isZodError(node: Node): boolean {
  if (isZodAt(node, /(arse(Async)?\(\)|spa\(\))\.error$|^ZodError#$/)) return true;
  const name = unwrap(node);
  const declaration = is(name, 'Identifier') ? declarationOf(name) : undefined;
  if (!is(declaration, 'Identifier')) return false;
  // The nearest test of the variable before this use is taken to be the one that guards it.
  const tests = referencesTo(declaration)
    .filter((use) => (use.start ?? 0) < (node.start ?? 0))
    .flatMap((use) => {
      const named = keyOf(memberOn(use)) === 'name' ? memberOn(use) : undefined;
      const test = userOf(named ?? use);
      if (!is(test, 'BinaryExpression')) return [];
      if (named) return stringOf(test.right) === 'ZodError';
      return test.operator === 'instanceof' ? isZodAt(test.right, /^ZodError$/) : [];
    });
  return tests.at(-1) === true;
}

function isCompared(literal: Node): boolean {
  const user = userOf(literal);
  if (isCall(user))
    return /^(includes|startsWith|match|(strictE|e)qual|to[A-Z]\w+|stringContaining)$/.test(calleeName(user) ?? '');
  return is(user, 'SwitchCase') || (is(user, 'BinaryExpression') && /^[!=]=/.test(user.operator));
}
