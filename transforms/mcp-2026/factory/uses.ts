import type * as t from '@babel/types';
import { isInTest } from '../../kit/js/analysis/origins.js';
import { chainFrom, receiverIfCalled, rootOf } from '../../kit/js/syntax/chains.js';
import {
  type Call,
  closest,
  is,
  isCall,
  isNamed,
  type Node,
  nameOf,
  parentOf,
  userOf,
} from '../../kit/js/syntax/nodes.js';
import { namesIn } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { functionOf, isInside, soleStatement, statementOf } from '../../kit/js/syntax/statements.js';
import { bindingOf } from '../../kit/js/syntax/variables.js';
import { isSdk, isServer } from '../sdk.js';
import { reachedBy } from '../syntax/reach.js';

/**
 * - `serves`: connects the server, or hands it to code that does.
 * - `signals`: closes it or sends a notification, which can be skipped while there is no server.
 * - `exports`: makes it available to other files.
 */
export type Role = 'serves' | 'signals' | 'exports' | 'other';

const SIGNAL = /^(server\.)?(close|notification|send[A-Z]\w+)(\.(catch|then|finally))*$/;
const ENDS = /^(close|stop|clean|dispose|destroy|shut|tear|disconnect|release)/i;
const CONFIGURES = /^(register\w+|set(Request|Notification)Handler|remove\w+Handler)$/;

function callsServer(node: Node, method: RegExp): boolean {
  const receiver = receiverIfCalled(node, method);
  return receiver !== undefined && isServer(receiver);
}

export const isConnect = (node: Node): node is Call => callsServer(node, /^connect$/);
export const isRegistration = (node: Node): boolean => callsServer(node, CONFIGURES);
export const leadsToConnect = (node: Node): boolean => reachedBy([node]).some(isConnect);

/** Whether nothing reads what an expression gives. */
function isDiscarded(node: Node): boolean {
  const user = userOf(node);
  if (is(user, 'UnaryExpression')) return user.operator === 'void';
  if (is(user, 'ArrowFunctionExpression')) return isCall(userOf(user));
  return is(user, 'AwaitExpression') ? isDiscarded(user) : soleStatement(node) !== undefined;
}

/** The call that a value is an argument of, by itself or in an object. */
export function receivingCall(use: Node): Call | undefined {
  const user = userOf(use);
  if (is(user, 'ObjectProperty')) return receivingCall(parentOf(user) ?? user);
  return isCall(user) ? user : undefined;
}

export function roleOf(use: Node): Role {
  const { end, keys } = chainFrom(use);
  if (keys.length === 0 && !functionOf(use) && !isCall(userOf(use)) && isExport(statementOf(use))) return 'exports';
  const call = receivingCall(end);
  if (keys.includes('connect') || (call && !isCall(end) && leadsToConnect(call))) return 'serves';
  // What came with the server, such as its `cleanup`, can be skipped only where it ends things.
  const signals = isServer(use)
    ? SIGNAL.test(keys.join('.'))
    : ENDS.test(keys.findLast((key) => !/^(catch|then|finally)$/.test(key)) ?? nameOf(use) ?? '');
  return signals && isCall(end) && isDiscarded(end) ? 'signals' : 'other';
}

function isExport(statement: Node): boolean {
  if (is(statement, 'ExportNamedDeclaration')) return !statement.declaration;
  const assignment = is(statement, 'ExpressionStatement') ? statement.expression : undefined;
  const root = is(assignment, 'AssignmentExpression') ? rootOf(assignment.left) : undefined;
  return is(statement, 'ExportDefaultDeclaration') || isNamed(root, 'module') || isNamed(root, 'exports');
}

/** Where other files use a server that its module exports. */
export function importedUses(id: t.Identifier): Node[] {
  const home = fileOf(id);
  const { graph, flow } = home.project;
  const values = new Set(flow.sources(id));
  const holdsIt = (node: Node): boolean => flow.sources(node).some((value) => values.has(value));
  const isModule = (node: Node): boolean => flow.sources(node).some(({ kind }) => kind === 'module');
  return [...graph.withImporters([home.path])].flatMap((path) => {
    const file = path === home.path ? undefined : home.project.file(path);
    if (!file) return [];
    const names = namesIn(file.program).filter((name) => {
      const declaration = bindingOf(name);
      return declaration && declaration !== name && isImported(declaration) && holdsIt(name);
    });
    return [...names, ...file.members.filter((member) => isModule(member.object) && holdsIt(member))];
  });
}

export function isImported(id: Node): boolean {
  if (closest(id, 'ImportDeclaration')) return true;
  const init = closest(id, 'VariableDeclarator')?.init;
  const loaded = init && rootOf(init);
  return is(loaded, 'ImportExpression') || (isCall(loaded) && isNamed(loaded.callee, 'require'));
}

/** Whether a call that signals is harmless on a server that is not connected. Notifications throw there. */
export function isSafeUnconnected(use: Node): boolean {
  const { keys } = chainFrom(use);
  const [key = ''] = keys.filter((name) => name !== 'server');
  return key === 'close' || (key.endsWith('ListChanged') && isSdk(use, /^McpServer#$/) && keys[0] === key);
}

/** The helpers that nothing uses but this code, and other such helpers. */
export function usedOnlyWithin(code: readonly Node[], helpers: Node[], usesOf: (helper: Node) => Node[]): Node[] {
  const kept = helpers.filter((helper) => usesOf(helper).every((use) => isInside(use, [...code, ...helpers])));
  return kept.length === helpers.length ? kept : usedOnlyWithin(code, kept, usesOf);
}

/** Tests and getters expect a server as soon as the code has run. Only a signal can do without. */
export const needsOwnServer = (use: Node): boolean => roleOf(use) !== 'signals' || isInTest(use);
