import {
  calleeName,
  is,
  isCall,
  keyOf,
  memberOn,
  type Node,
  parametersOf,
  parentOf,
  receiverOf,
  userOf,
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';

/** What an override of `callTool()` hands to `super` unread, and the parameter that it takes it from. */
export interface Forwarding {
  readonly parameter?: Node;
  readonly uses: readonly Node[];
}

/** Undefined unless a method is a `callTool()` that does nothing with the schema but pass it on. */
export function forwardingOf(method: Node | undefined): Forwarding | undefined {
  if (!is(method, 'ClassMethod') || keyOf(method) !== 'callTool') return undefined;
  const [first, second] = parametersOf(method);
  if (is(first, 'RestElement') && is(first.argument, 'Identifier')) {
    const others = referencesTo(first.argument).filter((use) => keyOf(memberOn(use)) !== '0');
    const uses = others.map((use) => parentOf(use) ?? use);
    return uses.every((use) => is(use, 'SpreadElement') && isPassedOn(use, 0)) ? { uses } : undefined;
  }
  if (!second) return { uses: [] };
  const name = is(second, 'AssignmentPattern') ? second.left : second;
  const uses = is(name, 'Identifier') ? referencesTo(name).map(wrapped) : undefined;
  return uses?.every((use) => isPassedOn(use, 1)) ? { parameter: second, uses } : undefined;
}

function isPassedOn(argument: Node, position: number): boolean {
  const call = userOf(argument);
  return (
    isCall(call) &&
    calleeName(call) === 'callTool' &&
    is(receiverOf(call), 'Super') &&
    call.arguments[position] === argument
  );
}
