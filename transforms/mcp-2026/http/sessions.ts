import type * as t from '@babel/types';
import { fileOf } from '../../kit/source-file.js';
import {
  calleeName,
  is,
  isCall,
  isFunction,
  keyOf,
  MEMBERS,
  type Node,
  stringOf,
  userOf,
  within,
} from '../../kit/syntax.js';
import { bindingOf, declaratorOf, namesIn, writesTo } from '../code/blocks.js';
import { runBy } from '../code/reach.js';
import { isSdk } from '../sdk.js';

const TRANSPORT = /StreamableHTTPServerTransport#$/;

export const namesSessionHeader = (node: Node): boolean =>
  /^mcp-session-id$/i.test((is(node, 'Identifier') ? fileOf(node).project.flow.string(node) : stringOf(node)) ?? '');

export const asksIfHandshake = (node: Node): boolean =>
  isCall(node) && (calleeName(node) === 'isInitializeRequest' || isSdk(node.callee, /^isInitializeRequest$/));

/** What a variable is given, where it is declared and later. */
export function valuesOf(id: t.Identifier): Node[] {
  const assigned = writesTo(id)
    .map(userOf)
    .flatMap((user) => (is(user, 'AssignmentExpression') ? user.right : []));
  return [declaratorOf(id)?.init ?? [], ...assigned].flat().filter((value) => !isFunction(value));
}

/** Whether an expression asks about the session or the handshake, neither of which a 2026 request has. */
export function concernsSession(node: Node, seen = new Set<Node>()): boolean {
  if (seen.has(node)) return false;
  seen.add(node);
  const { flow } = fileOf(node).project;
  const isMark = (part: Node): boolean =>
    (is(part, 'StringLiteral', 'TemplateLiteral', 'Identifier') && namesSessionHeader(part)) ||
    stringOf(part) === 'initialize' ||
    asksIfHandshake(part);
  const holdsTransport = (part: Node): boolean =>
    isSdk(part, TRANSPORT) ||
    flow.elements(flow.sources(part)).some((value) => value.kind === 'external' && TRANSPORT.test(value.path));
  const names = namesIn(node);
  return (
    runBy([node]).some(isMark) ||
    [...names, ...within(node, ...MEMBERS).filter(keyOf)].some(holdsTransport) ||
    names
      .flatMap((name) => bindingOf(name) ?? [])
      .flatMap(valuesOf)
      .some((value) => concernsSession(value, seen))
  );
}

/** The conditions under a node that choose a path by the session. */
export const sessionTests = (node: Node): Node[] =>
  within(node, 'IfStatement', 'SwitchStatement')
    .map((branch) => (is(branch, 'IfStatement') ? branch.test : branch.discriminant))
    .filter((test) => concernsSession(test));
