import { calleeName, is, isCall, keyOf, MEMBERS, type Node, stringOf, within } from '../../kit/js/syntax/nodes.js';
import { namesIn } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { bindingOf } from '../../kit/js/syntax/variables.js';
import { isSdk } from '../sdk.js';
import { valuesOf } from '../syntax/bindings.js';
import { runBy } from '../syntax/reach.js';

const TRANSPORT = /StreamableHTTPServerTransport#$/;

export const namesSessionHeader = (node: Node): boolean =>
  /^mcp-session-id$/i.test((is(node, 'Identifier') ? fileOf(node).project.flow.string(node) : stringOf(node)) ?? '');

export const asksIfHandshake = (node: Node): boolean =>
  isCall(node) && (calleeName(node) === 'isInitializeRequest' || isSdk(node.callee, /^isInitializeRequest$/));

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
