import { functionsOf } from '../../kit/js/analysis/origins.js';
import { unwrapAwait } from '../../kit/js/syntax/chains.js';
import { type Call, closest, is, isCall, keyOf, type Node, receiverOf, returnsOf } from '../../kit/js/syntax/nodes.js';
import { statementsIn } from '../../kit/js/syntax/statements.js';
import { bindingOf } from '../../kit/js/syntax/variables.js';
import { fileAndLineOf, noFactory } from '../entries/refusal.js';
import type { FactoryNeed } from './contract.js';
import { isThisMember } from './fresh.js';
import { isConnect } from './uses.js';

/** The SDK's `connect()` that a call of a method such as `connect(transport) { return this.server.connect(transport) }` comes to. */
export function forwardedBy(call: Call): Call | undefined {
  const [method, second] = functionsOf(call.callee);
  const [only, more] = statementsIn(method?.body);
  const returned = is(only, 'ReturnStatement') ? only.argument : undefined;
  const value = is(only, 'ExpressionStatement') ? only.expression : returned;
  const inner = value && unwrapAwait(value);
  if (second || more || !is(method, 'ClassMethod') || !isCall(inner) || !isConnect(inner)) return undefined;
  return isThisMember(receiverOf(inner)) && bindingOf(inner.arguments[0]) === method.params[0] ? inner : undefined;
}

/** The server that a call connects, through a wrapper if need be. */
export function connectedBy(call: Call): Pick<FactoryNeed, 'server' | 'via'> {
  const server = receiverOf(call) ?? call;
  const inner = forwardedBy(call);
  if (!inner) return { server };
  const key = keyOf(receiverOf(inner)) ?? '';
  const [method] = functionsOf(call.callee);
  const members: Node[] = (method && closest(method, 'ClassBody')?.body) ?? [];
  const isPublic = (member: Node): boolean =>
    !keyOf(member)?.startsWith('#') &&
    !('accessibility' in member && member.accessibility && member.accessibility !== 'public');
  const getter = members
    .filter((member) => is(member, 'ClassMethod'))
    .find(
      (member) =>
        isPublic(member) &&
        !member.async &&
        statementsIn(member.body).length === 1 &&
        returnsOf(member).some((value) => isThisMember(value) && keyOf(value) === key),
    );
  if (getter) return { server, via: { key, access: `.${keyOf(getter)}${getter.kind === 'get' ? '' : '()'}` } };
  if (members.every((member) => keyOf(member) !== key || isPublic(member)))
    return { server, via: { key, access: `.${key}` } };
  throw noFactory(`The server is a private field of the object, with no getter (${fileAndLineOf(inner)})`);
}
