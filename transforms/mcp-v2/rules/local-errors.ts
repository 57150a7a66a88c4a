import { code, endOf } from '../../kit/edits.js';
import { chainAround, requiresOneOf } from '../../kit/js/analysis/comparisons.js';
import { isInTest, sourcesOf } from '../../kit/js/analysis/origins.js';
import { replaceValue, wrapInOperation } from '../../kit/js/rewrite/expressions.js';
import { removalOf, removeItems } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { isEquality } from '../../kit/js/syntax/expressions.js';
import {
  calleeName,
  is,
  isCall,
  keyOf,
  type Node,
  type NodeOf,
  parentOf,
  receiverOf,
  userOf,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { soleDeclaration } from '../../kit/js/syntax/statements.js';
import { hasTangledCodes, keepErrors, keepsErrors } from '../errors/kept.js';
import {
  type CodeUse,
  destructuredCodesIn,
  guardsOfLocalCodes,
  LOCAL_CODES,
  localCodeUses,
} from '../errors/local-codes.js';
import { predicateTypeAround, widenHolderOf, widenTest, widenType } from '../errors/widen.js';
import { sharedName } from '../imports/homes.js';
import { v1 } from '../sdk.js';

export const localErrors = defineRule({
  id: 'mcp-v2/local-errors',
  title: 'Timeouts and closed connections are `SdkError`',
  why: 'v2 keeps `ProtocolError`, with a number, for what crosses the wire. A timeout or a closed connection is an `SdkError` with a string code, and a peer can still send its old number, so a test for one needs both classes and both codes. Where you send one of these codes yourself, it keeps its number, as they all do where requests are made to fail as before.',
  before: 'if (error instanceof McpError && error.code === ErrorCode.RequestTimeout) retry();',
  after: 'if (isMcpError(error) && (error.code === SdkErrorCode.RequestTimeout || error.code === -32001)) retry();',
  runOnProject(project, context) {
    const uses = localCodeUses(project);
    if (keepsErrors(project)) {
      if (hasTangledCodes(project)) keepErrors(context, project);
      for (const use of uses) keepNumber(context, use);
      return;
    }
    // An error that the repository raises itself stays a `ProtocolError`, and its own tests of the code must still match.
    const raised = new Set(uses.filter(({ role }) => role === 'raised').map(({ name }) => name));
    // So does one that a peer sends, as a proxy on v1 does when its own request times out.
    const meetsNumber = ({ node, name, role }: CodeUse): boolean =>
      raised.has(name) || (role === 'compared' && !isInTest(node));
    const local = uses.filter((use) => use.role === 'compared' && !meetsNumber(use)).map(({ node }) => node);
    for (const use of uses) rewriteCode(context, use, meetsNumber(use));

    const compared = uses.flatMap((use) => (use.role === 'compared' ? use.reads : []));
    const types = compared
      .flatMap(({ owner }) => v1.valuesOf(owner))
      .flatMap(({ path, origin }) => (path === 'McpError#' && origin) || []);
    for (const type of new Set(types)) if (is(type, 'TSTypeReference')) widenType(context, type);
    for (const { test, type } of guardsOfLocalCodes(project)) {
      const file = fileOf(test);
      if (type && (!is(test, 'BinaryExpression') || admitsOnly(test, local))) {
        for (const node of [type, predicateTypeAround(test) ?? []].flat())
          context.edit(node, sharedName(file, 'SdkError'));
      } else {
        widenTest(context, test);
      }
    }
  },
  run(file, context) {
    const picks = destructuredCodesIn(file);
    for (const { property } of picks.filter(({ uses }) => !uses)) {
      const message = `\`ProtocolErrorCode\` has no \`${keyOf(property)}\`, so this is now \`undefined\`. Take it from \`SdkErrorCode\`, and test for \`SdkError\`.`;
      context.report(property, 'blocker', message);
    }
    const replaced = picks.filter(({ uses }) => uses).map(({ property }) => property);
    for (const pattern of new Set(replaced.map(parentOf)))
      if (is(pattern, 'ObjectPattern')) dropFrom(context, pattern, replaced);
  },
});

function dropFrom(context: RuleContext, pattern: NodeOf<'ObjectPattern'>, replaced: readonly Node[]): void {
  const doomed = pattern.properties.filter((property) => replaced.includes(property));
  const statement = soleDeclaration(parentOf(pattern));
  if (statement && doomed.length === pattern.properties.length) context.edit(...removalOf(fileOf(pattern), statement));
  else removeItems(context, ...doomed);
}

function keepNumber(context: RuleContext, { node, name }: CodeUse): void {
  const parent = parentOf(node);
  const number = String(LOCAL_CODES.get(name));
  replaceValue(
    context,
    node,
    is(parent, 'BinaryExpression', 'UnaryExpression') && !isEquality(parent) ? `(${number})` : number,
  );
}

function rewriteCode(context: RuleContext, use: CodeUse, meetsNumber: boolean): void {
  const { node, name } = use;
  const file = fileOf(node);
  const number = String(LOCAL_CODES.get(name));
  if (use.role === 'unclear') {
    const message = `This was \`ErrorCode.${name}\`, and keeps its number, which is right for the wire. Where it is matched against a caught error, use \`SdkErrorCode.${name}\`: v2 raises an \`SdkError\` with that string code.`;
    context.report(node, 'blocker', message);
  }
  if (use.role === 'wire' || use.role === 'raised' || use.role === 'unclear') {
    keepNumber(context, use);
    return;
  }
  if (use.role === 'stub') context.edit(use.call.callee, sharedName(file, 'SdkError'));
  if (use.role === 'compared') widenHolderOf(context, node);
  const user = userOf(node);
  const member = `${sharedName(file, 'SdkErrorCode')}.${name}`;
  const both = meetsNumber && use.role !== 'stub';
  context.edit(node, both && is(user, 'ArrayExpression') ? `${member}, ${number}` : member);
  if (!both || is(user, 'ArrayExpression')) return;
  if (is(user, 'SwitchCase'))
    context.edit(file.at(file.text.indexOf(':', endOf(node)) + 1), `\n${file.indentAt(user)}case ${number}:`);
  else if (is(user, 'BinaryExpression')) {
    const operator = user.operator.startsWith('!') ? '&&' : '||';
    const other = user.left === node ? user.right : user.left;
    wrapInOperation(context, user, operator, '', code` ${operator} ${other} ${user.operator} ${number}`);
  } else
    context.report(
      node,
      'check',
      `This now stands for the SDK's own failure alone. If it is also about one that a peer sends or your code raises, match ${number} too.`,
    );
}

/** Whether a test is joined by `&&` to a comparison that only these codes pass. */
function admitsOnly(test: Node, codes: readonly Node[]): boolean {
  const { flow } = fileOf(test).project;
  const picks = (node: Node): boolean => {
    if (is(node, 'BinaryExpression'))
      return /^===?$/.test(node.operator) && (codes.includes(node.left) || codes.includes(node.right));
    // `list.includes(error.code)` or `set.has(error.code)`.
    const list = isCall(node) && /^(includes|has)$/.test(calleeName(node) ?? '') ? receiverOf(node) : undefined;
    const items = list ? flow.elements(sourcesOf(list)) : [];
    return items.length > 0 && items.every((item) => codes.some((code) => sourcesOf(code).includes(item)));
  };
  return requiresOneOf(chainAround(test, '&&'), picks);
}
