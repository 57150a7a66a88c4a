import { callsAround } from '../../kit/js/syntax/chains.js';
import { type Call, calleeName, isCall, isNamed, type Node, receiverOf, userOf } from '../../kit/js/syntax/nodes.js';
import { isInside } from '../../kit/js/syntax/statements.js';
import { OTHER } from '../model/schema.js';
import { holds, holdsData } from '../model/shapes.js';

export const isJsonCall = (node: Node | undefined, method: string): node is Call =>
  isCall(node) && calleeName(node) === method && isNamed(receiverOf(node), 'JSON');

const LOGS = /^(log|debug|info|warn|error|trace|\w*Error)$/;

export const isLogged = (call: Call): boolean => callsAround(call, LOGS).some((at) => isInside(call, at.arguments));

export const isCopy = (stringify: Call): boolean => isJsonCall(userOf(stringify), 'parse');

export const holdsOnlyData = (node: Node): boolean => holdsData(node) && !holds(node, OTHER);

export function isCopyOfData(call: Node): boolean {
  const inner = isJsonCall(call, 'parse') ? call.arguments[0] : undefined;
  return isJsonCall(inner, 'stringify') && inner.arguments.length === 1 && holdsOnlyData(inner.arguments[0] ?? inner);
}
