import { resolved } from '../../kit/js/analysis/bindings.js';
import { usesOf, usesOfTarget } from '../../kit/js/analysis/forward-uses.js';
import { functionsOf, stringHeldBy } from '../../kit/js/analysis/origins.js';
import { isAssertMethod, runnerPathOf } from '../../kit/js/analysis/test-runner.js';
import { lastMemberFrom } from '../../kit/js/syntax/expressions.js';
import {
  type Call,
  calleeName,
  callOf,
  type FunctionNode,
  is,
  isCall,
  isFunction,
  keyOf,
  memberOn,
  type Node,
  parametersOf,
  userOf,
  valueAt,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import type { Spy, Which } from './spies.js';

// What a test does with a spy, in the words of Vitest and Jest, of Sinon and Chai, and of `node:test`.

const EXPECTS_ARGUMENTS = /[cC]alled(Once|ExactlyOnce)?With(Exactly|Match)?$/;
const IMPLEMENTS = /^(fn|mock|spy|fake|callsFake|mockImplementation(Once)?)$/;
const SETS_UP =
  /^(mock(Clear|Reset|Restore|Name|(Return|Resolved|Rejected)\w+)|returns(This)?|resolves|rejects|throws|restore|reset(History|Behavior|Calls)?)$/;
const COUNTS =
  /^(toHaveBeenCalled(Times|Once)?|toBeCalled(Times)?|toHaveLength|toBe(Defined|Undefined|Truthy|TypeOf)|(not)?[cC]alled(Once|Twice|Thrice)?|callCount|exist|ok|undefined|length(Of)?)$/;

const ORDINALS = new Map(['firstCall', 'secondCall', 'thirdCall'].map((key, index) => [key, index]));

const numberOf = (node: Node | undefined): number | undefined => (is(node, 'NumericLiteral') ? node.value : undefined);

export function noteImplementation(spy: Spy, call: Call): void {
  const [given] = IMPLEMENTS.test(calleeName(call) ?? '') ? call.arguments : [];
  for (const fn of given ? functionsOf(given) : []) spy.implementations.add(fn);
}

interface Matcher {
  readonly name: string;
  /** Absent for one of Chai's that is a property. */
  readonly call?: Call;
}

/** What is asserted of an expression, where it is what `expect()` or a method of `assert` is given first. */
export function matcherOn(node: Node): Matcher | undefined {
  const user = userOf(node);
  if (!isCall(user) || callOf(node)) return undefined;
  if (isAssertMethod(user)) return { name: calleeName(user) ?? '', call: user };
  if (runnerPathOf(user.callee) !== 'expect') return undefined;
  const last = lastMemberFrom(user);
  return { name: keyOf(last) ?? '', call: callOf(last) };
}

export function followSpy(spy: Spy, node: Node): void {
  if (spy.followed.has(node)) return;
  spy.followed.add(node);
  const [member, matcher] = [memberOn(node), matcherOn(node)];
  const key = matcher?.name ?? keyOf(member) ?? '';
  const call = matcher ? matcher.call : member && callOf(member);
  const follow = (next: Node, step: (use: Node) => void): void => usesOf(next).forEach(step);
  // These return the spy.
  if (member && call && (IMPLEMENTS.test(key) || SETS_UP.test(key))) follow(call, (same) => followSpy(spy, same));
  const picked = is(node, 'ObjectPattern') ? valueAt(node, 'calls') : undefined;
  if (picked) for (const list of usesOfTarget(picked)) followList(spy, list);
  else if (call && EXPECTS_ARGUMENTS.test(key)) spy.assertions.add(call);
  else if (call && IMPLEMENTS.test(key)) noteImplementation(spy, call);
  else if (member && key === 'mock') follow(member, (log) => followSpy(spy, log));
  else if (member && /^(calls|args|getCalls)$/.test(key)) follow(call ?? member, (list) => followList(spy, list));
  else if (member && /^((first|second|third|last)Call|getCall)$/.test(key))
    record(spy, usesOf(call ?? member), ORDINALS.get(key) ?? numberOf(call?.arguments[0]));
  else if (call && key === 'withArgs' && call.arguments.length === 1) follow(call, (some) => followSpy(spy, some));
  else if (call && key === 'bind' && usesOf(call).every(isGivenAllArguments)) return;
  else if (!SETS_UP.test(key) && !COUNTS.test(key) && !callOf(node) && !isOnlyKept(node)) spy.unknown.push(node);
}

const isOnlyKept = (node: Node): boolean =>
  is(userOf(node), 'ExpressionStatement', 'ObjectProperty', 'UnaryExpression');

/** `original(...args)`, in a stand-in that passes its calls on. */
function isGivenAllArguments(callee: Node): boolean {
  const given = callOf(callee)?.arguments ?? [];
  return given.length <= 2 && is(given.at(-1), 'SpreadElement');
}

/** Sinon and `node:test` keep the arguments in a field of the call. */
function record(spy: Spy, calls: readonly Node[], which: Which): void {
  for (const node of calls) {
    const member = memberOn(node);
    const picked = is(node, 'ObjectPattern') ? (valueAt(node, 'args') ?? valueAt(node, 'arguments')) : undefined;
    if (picked) record(spy, usesOfTarget(picked), which);
    else if (member && /^arg(ument)?s$/.test(keyOf(member) ?? '')) record(spy, usesOf(member), which);
    else if (member && callOf(member) && EXPECTS_ARGUMENTS.test(keyOf(member) ?? '')) followSpy(spy, node);
    else spy.recorded.push({ node, which });
  }
}

/** The list of a spy's calls, or a selection from it. */
function followList(spy: Spy, node: Node, name?: string, isWhole = true): void {
  const at = (index: number | undefined): Which => (isWhole ? index : name);
  const [user, member] = [userOf(node), memberOn(node)];
  const [key = '', call] = [keyOf(member), member && callOf(member)];
  if (is(node, 'ArrayPattern'))
    for (const [index, element] of node.elements.entries()) record(spy, usesOfTarget(element), at(index));
  else if (is(user, 'ForOfStatement') && is(user.left, 'VariableDeclaration'))
    record(spy, usesOfTarget(user.left.declarations[0]?.id), name);
  else if (member?.computed && key !== 'length') record(spy, usesOf(member), at(numberOf(member.property)));
  else if (call && /^(find\w*|filter|slice|at|pop|map|flatMap|forEach|some|every)$/.test(key)) {
    const [callback] = call.arguments;
    if (isFunction(callback)) record(spy, usesOfTarget(parametersOf(callback)[0]), name);
    const picked = (isFunction(callback) && nameRequiredBy(callback)) || name;
    if (/^(find|findLast|at|pop)$/.test(key)) record(spy, usesOf(call), picked);
    if (/^(filter|slice)$/.test(key)) for (const list of usesOf(call)) followList(spy, list, picked, false);
  } else if (!/^(length|flat)$/.test(key) && !isOnlyCounted(node)) spy.unknown.push(node);
}

/** `'add'` for `([name]) => name === 'add'`. */
function nameRequiredBy(predicate: FunctionNode): string | undefined {
  const [test, other] = within(predicate, 'BinaryExpression');
  if (!test || other || !/^===?$/.test(test.operator)) return undefined;

  return stringHeldBy(test.right) ?? stringHeldBy(test.left);
}

/** Whether a use of a call's arguments is right wherever each of them stands. */
export function ignoresPositions(node: Node): boolean {
  const [member, user] = [memberOn(node), userOf(node)];
  if (isOnlyCounted(node)) return true;
  if (is(user, 'SpreadElement')) return isCall(userOf(user)) && isForwarding(user);
  if (!member)
    return is(user, 'UnaryExpression', 'IfStatement', 'BinaryExpression', 'LogicalExpression', 'ConditionalExpression');
  const { end } = (!member.computed && callOf(member)) || member.property;
  const text = fileOf(node).textOf({ start: member.property.start, end });
  return /^(length|at\(-1\)|pop\(\)|slice\(-1\)|[\w$.!?[\]]+\.length\s*-\s*1)$|^(find\w*|filter)\(.*function/is.test(
    text,
  );
}

/** Whether arguments are spread into a bound method, as the real one is. */
function isForwarding(spread: Node): boolean {
  const call = userOf(spread);
  const target = isCall(call) ? resolved(call.callee) : undefined;
  return isCall(target) && calleeName(target) === 'bind';
}

/** Whether an expression is only expected to exist, or to have been called. */
export const isOnlyCounted = (node: Node): boolean => COUNTS.test(matcherOn(node)?.name ?? '');

/** Whether an expression is used as only a spy can be. */
export function isSpiedOn(node: Node | undefined): boolean {
  const matcher = node && matcherOn(node);
  if (matcher) return /called/i.test(matcher.name);
  return /^(mock|getCall|called|calls?(Fake|Count)$|(first|last)Call$|args$)/.test(keyOf(node && memberOn(node)) ?? '');
}
