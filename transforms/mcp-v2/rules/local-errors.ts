import { code, endOf } from '../../kit/edits.js';
import { isEquality } from '../../kit/expressions.js';
import { removeItems, removeSpan } from '../../kit/lists.js';
import type { Project } from '../../kit/project.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp, perProject } from '../../kit/source-file.js';
import {
  ancestorsOf,
  calleeName,
  is,
  isCall,
  keyOf,
  type Node,
  type NodeOf,
  parentOf,
  receiverOf,
  userOf,
} from '../../kit/syntax.js';
import { chainAround, needsParentheses, operandsOf } from '../errors/comparisons.js';
import { type Guard, guardsOn } from '../errors/guards.js';
import { type CodeUse, destructuredCodesIn, LOCAL_CODES, localCodesIn } from '../errors/local-codes.js';
import { readsOf } from '../errors/subjects.js';
import { promisedBy, widenHolderOf, widenTest, widenType } from '../errors/widen.js';
import { sharedName } from '../routing.js';
import { exportNameOf, sdkValues } from '../sdk.js';

export const localErrors = defineRule({
  id: 'mcp-v2/local-errors',
  title: 'Timeouts and closed connections are `SdkError`',
  why: 'v2 keeps `ProtocolError`, with a number, for what crosses the wire. A timeout or a closed connection is an `SdkError` with a string code, so a test for one needs the new class, and a test that covers both kinds needs both. Where you send one of these codes yourself, it keeps its number.',
  before: 'if (error instanceof McpError && error.code === ErrorCode.RequestTimeout) retry();',
  after: 'if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) retry();',
  runOnProject(project) {
    const uses = usesIn(project);
    // An error that the repository raises itself stays a `ProtocolError`, and its own tests of the code must still match.
    const raised = new Set(uses.filter(({ role }) => role === 'raised').map(({ name }) => name));
    const local = uses.filter(({ role, name }) => role === 'compared' && !raised.has(name)).map(({ node }) => node);
    for (const use of uses) rewriteCode(use, raised.has(use.name));

    const compared = uses.flatMap((use) => (use.role === 'compared' ? use.reads : []));
    const types = compared
      .flatMap(({ owner }) => sdkValues(owner))
      .flatMap(({ path, origin }) => (path === 'McpError#' && origin) || []);
    for (const type of new Set(types)) if (is(type, 'TSTypeReference')) widenType(type);
    for (const { test, type } of guardsOfLocalCodes(project)) {
      const file = fileOf(test);
      if (type && (!is(test, 'BinaryExpression') || admitsOnly(test, local))) {
        for (const node of [type, promisedBy(test) ?? []].flat()) file.replace(node, sharedName(file, 'SdkError'));
      } else {
        widenTest(test);
        reportOtherReads(test);
      }
    }
  },
  run(file) {
    const picks = destructuredCodesIn(file);
    for (const { property } of picks.filter(({ uses }) => !uses)) {
      const message = `\`ProtocolErrorCode\` has no \`${keyOf(property)}\`, so this is now \`undefined\`. Take it from \`SdkErrorCode\`, and test for \`SdkError\`.`;
      followUp(property, 'blocker', message);
    }
    const replaced = picks.filter(({ uses }) => uses).map(({ property }) => property);
    for (const pattern of new Set(replaced.map(parentOf)))
      if (is(pattern, 'ObjectPattern')) dropFrom(pattern, replaced);
  },
});

function dropFrom(pattern: NodeOf<'ObjectPattern'>, replaced: readonly Node[]): void {
  const doomed = pattern.properties.filter((property) => replaced.includes(property));
  const [, statement] = ancestorsOf(pattern);
  const alone = is(statement, 'VariableDeclaration') && statement.declarations.length === 1;
  if (alone && doomed.length === pattern.properties.length) removeSpan(fileOf(pattern), statement);
  else removeItems(...doomed);
}

const usesIn = perProject((project) => project.moving.flatMap(localCodesIn));

/** The tests of `McpError` under which a timeout or a closed connection is looked for. */
export function guardsOfLocalCodes(project: Project): Guard[] {
  const guards = usesIn(project)
    .flatMap((use) => (use.role === 'compared' ? use.reads : []))
    .flatMap(({ owner }) => guardsOn(owner))
    .filter(({ type }) => type && exportNameOf(type) === 'McpError');
  return [...new Map(guards.map((guard) => [guard.test, guard])).values()];
}

function rewriteCode(use: CodeUse, alsoRaised: boolean): void {
  const { node, name } = use;
  const file = fileOf(node);
  const number = String(LOCAL_CODES.get(name));
  if (use.role === 'unclear') {
    const message = `This was \`ErrorCode.${name}\`, and keeps its number, which is right for the wire. Where it is matched against a caught error, use \`SdkErrorCode.${name}\`: v2 raises an \`SdkError\` with that string code.`;
    followUp(node, 'blocker', message);
  }
  if (use.role === 'wire' || use.role === 'raised' || use.role === 'unclear') {
    file.replace(
      node,
      is(parentOf(node), 'BinaryExpression', 'UnaryExpression') && !isEquality(parentOf(node)) ? `(${number})` : number,
    );
    return;
  }
  if (use.role === 'stub') file.replace(use.call.callee, sharedName(file, 'SdkError'));
  if (use.role === 'compared') widenHolderOf(node);
  const user = userOf(node);
  const member = `${sharedName(file, 'SdkErrorCode')}.${name}`;
  const both = alsoRaised && use.role !== 'stub';
  file.replace(node, both && is(user, 'ArrayExpression') ? `${member}, ${number}` : member);
  if (!both || is(user, 'ArrayExpression')) return;
  if (is(user, 'SwitchCase'))
    file.insert(file.text.indexOf(':', endOf(node)) + 1, `\n${file.indentAt(user)}case ${number}:`);
  else if (is(user, 'BinaryExpression')) {
    const operator = user.operator.startsWith('!') ? '&&' : '||';
    const [open, close] = needsParentheses(user, operator) ? ['(', ')'] : ['', ''];
    const other = user.left === node ? user.right : user.left;
    file.wrap(user, open, code` ${operator} ${other} ${user.operator} ${number}${close}`);
  } else
    followUp(
      node,
      'check',
      `This now expects the SDK's own error. If it is about one that your code raises, expect ${number}.`,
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
    const items = list ? flow.elements(flow.sources(list)) : [];
    return items.length > 0 && items.every((item) => codes.some((code) => flow.sources(code).includes(item)));
  };
  return operandsOf(chainAround(test, '&&'), '&&').some((operand) => operandsOf(operand, '||').every(picks));
}

function reportOtherReads(test: Node): void {
  const isTested = (node: Node): boolean =>
    is(node, 'ObjectProperty') ||
    isEquality(userOf(node)) ||
    is(
      userOf(node),
      'SwitchStatement',
      'VariableDeclarator',
      'CallExpression',
      'TemplateLiteral',
      'MemberExpression',
    ) ||
    (is(userOf(node), 'ConditionalExpression', 'LogicalExpression') &&
      is(userOf(userOf(node) ?? node), 'VariableDeclarator'));
  const read = readsOf(fileOf(test), 'code').find(
    ({ node, owner }) => !isTested(node) && guardsOn(owner).some((guard) => guard.test === test),
  );
  if (read)
    followUp(
      read.node,
      'check',
      'For a timeout or a closed connection this code is now a string, such as `REQUEST_TIMEOUT`. Map it where a JSON-RPC number is needed.',
    );
}
