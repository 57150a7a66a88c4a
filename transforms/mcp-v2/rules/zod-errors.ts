import { startOf } from '../../kit/edits.js';
import { readsOf } from '../../kit/js/analysis/bindings.js';
import { renameKey } from '../../kit/js/rewrite/expressions.js';
import { renameMember } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  calleeName,
  closest,
  is,
  isMember,
  keyOf,
  memberOn,
  type Node,
  stringOf,
  unwrap,
  userOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { membersNamed } from '../../kit/js/syntax/source-file.js';
import { usesOfName } from '../../kit/js/syntax/variables.js';
import { attemptCaughtAs } from '../errors/caught.js';
import { v1 } from '../sdk.js';
import { filesThatMake } from '../zod/groups.js';
import { zodPlan } from '../zod/plan.js';
import { isZodAt, majorOfValue, pathOf, zodValues } from '../zod/values.js';
import { v1HadZod3 } from '../zod/versions.js';

export const zodErrors = defineRule({
  id: 'mcp-v2/zod-errors',
  title: 'zod 4 errors have `.issues`, new codes and new wording',
  why: '`error.errors` is `undefined` in zod 4. Default messages are reworded, `invalid_enum_value` and `invalid_literal` are now `invalid_value`, and `invalid_string` is `invalid_format`.',
  before: 'result.error.errors.map(explain)',
  after: 'result.error.issues.map(explain)',
  runOnProject(project, context) {
    const { moving } = zodPlan(project);
    const reached = project.graph.withImporters([...moving].map(({ path }) => path));
    const parsesMoved = (node: Node): boolean =>
      within(node, 'CallExpression').some(
        (call) =>
          /arse(Async)?$/.test(calleeName(call) ?? '') &&
          filesThatMake(zodValues(call.callee)).some((file) => moving.has(file)),
      );
    for (const file of project.parsed.filter(({ path }) => reached.has(path))) {
      if (!moving.has(file) && !parsesMoved(file.program)) continue;
      renameErrors(context, file, parsesMoved);
    }
  },
  run(file, context) {
    // The SDK's own schemas are zod 4 now, whatever the project's are.
    for (const member of membersNamed(file, 'errors')) {
      if (isSdkAt(member.object, /arse(Async)?\(\)\.error$/)) renameMember(context, member, 'issues');
    }
    if (zodPlan(file.project).moving.has(file) || !v1HadZod3(file)) return;
    for (const { right } of file.match('BinaryExpression', { operator: 'instanceof' })) {
      const attempt = closest(right, 'TryStatement')?.block;
      const old = zodValues(right).some((value) => pathOf(value) === 'ZodError' && majorOfValue(value, right) === 3);
      if (old && attempt && within(attempt, 'CallExpression').some(({ callee }) => isSdkAt(callee, /\.parse(Async)?$/)))
        context.report(
          right,
          'blocker',
          "The SDK's schemas throw zod 4 errors, which this zod 3 class does not match. Use `safeParse()` for them.",
        );
    }
  },
});

const isSdkAt = (node: Node, ending: RegExp): boolean =>
  v1.pathsOf(node).some((path) => /^\w+Schema\./.test(path) && ending.test(path));

/** `.issues` is the same list in both majors, so it is right even where an error may be of either. */
function renameErrors(context: RuleContext, file: SourceFile, parsesMoved: (node: Node) => boolean): void {
  for (const { node, owner } of readsOf(file, 'errors')) {
    const attempt = attemptCaughtAs(owner);
    if (isZodError(owner)) renameKey(context, node, 'issues');
    else if (isMember(node) && attempt && parsesMoved(attempt))
      context.report(node.property, 'check', 'A zod 4 error has no `.errors`. If this can be one, read `.issues`.');
  }
}

function isZodError(node: Node): boolean {
  if (isZodAt(node, /(arse(Async)?\(\)|spa\(\))\.error$|^ZodError#$/)) return true;
  // The nearest test of the variable before this use is taken to be the one that guards it.
  const tests = usesOfName(unwrap(node))
    .filter((use) => startOf(use) < startOf(node))
    .flatMap((use) => {
      const named = keyOf(memberOn(use)) === 'name' ? memberOn(use) : undefined;
      const test = userOf(named ?? use);
      if (!is(test, 'BinaryExpression')) return [];
      if (named) return stringOf(test.right) === 'ZodError';
      return test.operator === 'instanceof' ? isZodAt(test.right, /^ZodError$/) : [];
    });
  return tests.at(-1) === true;
}
