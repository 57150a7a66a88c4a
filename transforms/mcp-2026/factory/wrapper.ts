import { fileOf } from '../../kit/source-file.js';
import { type Call, is, isCall, keyOf, type Node, parentOf, receiverOf, returnsOf } from '../../kit/syntax.js';
import { awaited, bindingOf, statementsIn } from '../code/blocks.js';
import { noFactory, placeOf } from '../refusal.js';
import { isField } from './fresh.js';
import type { Need } from './need.js';
import { isConnect } from './uses.js';

/** The SDK's `connect()` that a call of a method such as `connect(transport) { return this.server.connect(transport) }` comes to. */
export function forwardedBy(call: Call): Call | undefined {
  const [method, second] = fileOf(call).project.flow.functions(call.callee);
  const [only, more] = statementsIn(method?.body);
  const value = is(only, 'ExpressionStatement')
    ? only.expression
    : is(only, 'ReturnStatement')
      ? only.argument
      : undefined;
  const inner = value && awaited(value);
  if (second || more || !is(method, 'ClassMethod') || !isCall(inner) || !isConnect(inner)) return undefined;
  return isField(receiverOf(inner)) && bindingOf(inner.arguments[0] ?? inner) === method.params[0] ? inner : undefined;
}

/** The server that a call connects, through a wrapper if need be. */
export function connectedBy(call: Call): Pick<Need, 'server' | 'via'> {
  const server = receiverOf(call) ?? call;
  const inner = forwardedBy(call);
  if (!inner) return { server };
  const key = keyOf(receiverOf(inner)) ?? '';
  const [method] = fileOf(call).project.flow.functions(call.callee);
  const body = method && parentOf(method);
  const members: Node[] = is(body, 'ClassBody') ? body.body : [];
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
        returnsOf(member).some((value) => isField(value) && keyOf(value) === key),
    );
  if (getter) return { server, via: { key, access: `.${keyOf(getter)}${getter.kind === 'get' ? '' : '()'}` } };
  if (members.every((member) => keyOf(member) !== key || isPublic(member)))
    return { server, via: { key, access: `.${key}` } };
  throw noFactory(`The server is a private field of the object, with no getter (${placeOf(inner)})`);
}
