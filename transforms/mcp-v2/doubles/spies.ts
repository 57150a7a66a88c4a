import type { Value } from '../../kit/js/analysis/flow/values.js';
import { usesOf, usesOfTarget } from '../../kit/js/analysis/forward-uses.js';
import { functionsOf, sourcesOf, stringHeldBy } from '../../kit/js/analysis/origins.js';
import { runnerPathOf } from '../../kit/js/analysis/test-runner.js';
import { lastMemberFrom } from '../../kit/js/syntax/expressions.js';
import {
  type Call,
  calleeName,
  callOf,
  type FunctionNode,
  is,
  isCall,
  isFunction,
  isWritten,
  keyOf,
  MEMBERS,
  memberOn,
  type Node,
  parametersOf,
  parentOf,
  receiverOf,
  stringOf,
  unwrap,
  userOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';

/** The arguments of one recorded call, as an array or a pattern. `name` is the first of them, where the test says so. */
export interface Recorded {
  readonly node: Node;
  readonly name?: string;
}

/** Everything that a test file does with its stand-ins for one method. */
export interface Spy {
  /** Where the method is named: a key, a member access, or the string given to `spyOn()`. */
  readonly names: Node[];
  readonly implementations: Set<FunctionNode>;
  /** `toHaveBeenCalledWith()` and its kin. */
  readonly assertions: Set<Call>;
  readonly recorded: Recorded[];
  /** Uses that could depend on the arguments and are none of the above. */
  readonly unknown: Node[];
}

const INDIFFERENT =
  /^(mock(Clear|Reset|Restore|Name|(Return|Resolved|Rejected)\w+)|toHaveBeenCalled(Times|Once)?|toBeCalled(Times)?|toHaveLength|toBe(Defined|Undefined|Truthy))$/;

/** `isOwner` tells the objects and classes that stand in for the SDK's, and the expressions that hold one. */
export function spyOn(file: SourceFile, method: string, isOwner = (_: Node): boolean => true): Spy {
  const spy: Spy = { names: [], implementations: new Set(), assertions: new Set(), recorded: [], unknown: [] };
  const values: Node[] = [];
  const holders: Node[] = [];
  for (const node of file.find('ObjectProperty', 'ObjectMethod', 'ClassProperty', 'ClassMethod', ...MEMBERS)) {
    const parent = keyOf(node) === method ? parentOf(node) : undefined;
    const declarer = is(parent, 'ClassBody') ? parentOf(parent) : parent;
    const owner = 'object' in node ? node.object : declarer;
    if (!parent || !owner || callOf(node) || !isOwner(owner)) continue;
    spy.names.push(node);
    if (is(parent, 'ObjectPattern') && 'value' in node) holders.push(...usesOfTarget(node.value));
    else if (is(parent, 'AssignmentExpression') && isWritten(node)) values.push(parent.right);
    else if ('object' in node) holders.push(...usesOf(node));
    else values.push('value' in node && node.value ? node.value : node);
  }
  for (const call of file.find('CallExpression').filter((found) => calleeName(found) === 'spyOn')) {
    const [owner, name] = call.arguments;
    if (!owner || !name || stringOf(name) !== method || !isOwner(owner)) continue;
    spy.names.push(name);
    holders.push(...usesOf(call));
  }

  if (spy.names.length === 0) return spy;

  // `tool: recorder` makes every use of `recorder` a use of the spy.
  const made = values.flatMap(sourcesOf);
  const labelOf = (node: Node): string | undefined => (is(node, 'Identifier') ? node.name : keyOf(node));
  const labels = new Set(values.map(unwrap).flatMap((value) => labelOf(value) || []));
  const isMade = (value: Value): boolean => value.kind === 'external' && made.includes(value);
  for (const node of file.find('Identifier', ...MEMBERS)) {
    const used = memberOn(node) ?? (isCall(userOf(node)) && !callOf(node));
    if (used && labels.has(labelOf(node) ?? '') && sourcesOf(node).some(isMade)) holders.push(...usesOf(node));
  }
  for (const value of made) {
    if (value.kind === 'written' && isFunction(value.node)) spy.implementations.add(value.node);
    for (let at = value.kind === 'external' ? value.origin : undefined; isCall(at); at = receiverOf(at))
      noteImplementation(spy, at);
  }
  for (const holder of new Set(holders)) followSpy(spy, holder);
  return spy;
}

function noteImplementation(spy: Spy, call: Call): void {
  const [given] = /^(fn|mockImplementation(Once)?)$/.test(calleeName(call) ?? '') ? call.arguments : [];
  for (const fn of given ? functionsOf(given) : []) spy.implementations.add(fn);
}

/** The matcher, where an expression is what `expect()` is given. */
function matcherOn(node: Node): Call | undefined {
  const user = userOf(node);
  if (!isCall(user) || runnerPathOf(user.callee) !== 'expect') return undefined;
  return callOf(lastMemberFrom(user));
}

function followSpy(spy: Spy, node: Node): void {
  const [member, matcher] = [memberOn(node), matcherOn(node)];
  const key = (matcher ? calleeName(matcher) : keyOf(member)) ?? '';
  const [call, log] = member ? [callOf(member), memberOn(member)] : [];
  if (matcher && /CalledWith$|CalledExactlyOnceWith$/.test(key)) spy.assertions.add(matcher);
  else if (call && key.startsWith('mockImplementation')) noteImplementation(spy, call);
  else if (key === 'mock' && log && keyOf(log) === 'calls') for (const list of usesOf(log)) followList(spy, list);
  else if (key === 'mock' && log && keyOf(log) === 'lastCall') record(spy, usesOf(log));
  else if (!INDIFFERENT.test(key) && !callOf(node) && !is(userOf(node), 'ExpressionStatement', 'ObjectProperty'))
    spy.unknown.push(node);
}

function record(spy: Spy, nodes: readonly Node[], name?: string): void {
  spy.recorded.push(...nodes.map((node) => ({ node, name })));
}

/** `mock.calls`, or a selection from it. */
function followList(spy: Spy, node: Node, name?: string): void {
  const [user, member] = [userOf(node), memberOn(node)];
  const [key = '', call] = [keyOf(member), member && callOf(member)];
  if (is(node, 'ArrayPattern')) for (const element of node.elements) record(spy, usesOfTarget(element), name);
  else if (is(user, 'ForOfStatement') && is(user.left, 'VariableDeclaration'))
    record(spy, usesOfTarget(user.left.declarations[0]?.id), name);
  else if (member?.computed && key !== 'length') record(spy, usesOf(member), name);
  else if (call && /^(find\w*|filter|slice|at|pop|map|flatMap|forEach|some|every)$/.test(key)) {
    const [callback] = call.arguments;
    if (isFunction(callback)) record(spy, usesOfTarget(parametersOf(callback)[0]), name);
    const picked = (isFunction(callback) && nameRequiredBy(callback)) || name;
    if (/^(find|findLast|at|pop)$/.test(key)) record(spy, usesOf(call), picked);
    if (/^(filter|slice)$/.test(key)) for (const list of usesOf(call)) followList(spy, list, picked);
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
  const member = memberOn(node);
  if (isOnlyCounted(node)) return true;
  if (!member)
    return is(
      userOf(node),
      'UnaryExpression',
      'IfStatement',
      'BinaryExpression',
      'LogicalExpression',
      'ConditionalExpression',
    );
  const text = fileOf(node).textOf({ start: member.property.start, end: (callOf(member) ?? member.property).end });
  return /^(length|at\(-1\)|pop\(\)|[\w$.!?]+\.length\s*-\s*1)$|^(find|filter)\(/.test(text);
}

/** Whether an expression is only expected to exist, or to have been called. */
export function isOnlyCounted(node: Node): boolean {
  const matcher = matcherOn(node);
  return matcher !== undefined && INDIFFERENT.test(calleeName(matcher) ?? '');
}

/** Whether an expression is used as only a spy can be. */
export function isSpiedOn(node: Node | undefined): boolean {
  const matcher = node && matcherOn(node);
  return matcher
    ? /Called/.test(calleeName(matcher) ?? '')
    : (keyOf(node && memberOn(node))?.startsWith('mock') ?? false);
}

/** The uses of one argument of the calls that a spy gets. */
export function argumentAt({ implementations, recorded }: Spy, index: number): Node[] {
  return [
    ...[...implementations].flatMap((fn) => usesOfTarget(parametersOf(fn)[index])),
    ...recorded.flatMap(({ node }) => {
      const member = memberOn(node);
      if (is(node, 'ArrayPattern')) return usesOfTarget(node.elements[index]);
      return member && keyOf(member) === String(index) ? usesOf(member) : [];
    }),
  ];
}
