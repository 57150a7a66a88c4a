import type { Value } from '../../kit/js/analysis/flow/values.js';
import { usesOf, usesOfTarget } from '../../kit/js/analysis/forward-uses.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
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
} from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { followSpy, noteImplementation } from './spy-uses.js';

/** How a test picks a call: by its first argument, or by its place among the calls. */
export type Which = string | number | undefined;

/** The arguments of one recorded call, as an array or a pattern. */
export interface Recorded {
  readonly node: Node;
  readonly which: Which;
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
  /** The expressions that hold it. A variable may be given the result of a call on itself. */
  readonly followed: Set<Node>;
}

/** Of Vitest and Jest, of Sinon, and of `node:test`. Each takes an object and the name of its method. */
const PUTS_SPY = /^(spyOn|stub|spy|replace|method)$/;

/** `isOwner` tells the objects and classes that stand in for the SDK's, and the expressions that hold one. */
export function spyOn(file: SourceFile, method: string, isOwner = (_: Node): boolean => true): Spy {
  const spy: Spy = {
    names: [],
    implementations: new Set(),
    assertions: new Set(),
    recorded: [],
    unknown: [],
    followed: new Set(),
  };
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
  for (const call of file.find('CallExpression').filter((found) => PUTS_SPY.test(calleeName(found) ?? ''))) {
    const [owner, name, given] = call.arguments;
    if (!owner || !name || stringOf(name) !== method || !isOwner(owner)) continue;
    spy.names.push(name);
    holders.push(...usesOf(call));
    if (given) values.push(given);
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
  for (const holder of holders) followSpy(spy, holder);
  return spy;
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
