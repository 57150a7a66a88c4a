import {
  append,
  type Call,
  calleeName,
  type FunctionNode,
  is,
  isMember,
  keyOf,
  type Node,
  stringOf,
  unwrap,
} from '../../syntax/nodes.js';
import { perText, type SourceFile } from '../../syntax/source-file.js';
import type { Delivery } from './emitters.js';
import type { Flow } from './flow.js';
import type { Value } from './values.js';

// Code that is not the repository's cannot be read, but what it is given under a name it can give back only under
// that name: `app.locals.hub`, `globalThis.hub`, `{ detail: hub }`, `container.get('hub')`, `once(bus, 'ready')`.

/** Whether a value belongs to code that is neither the repository's nor the SDK's. */
export const isOutside = (flow: Flow, value: Value): boolean =>
  value.kind === 'unknown' || (value.kind === 'external' && value.library !== flow.library.name);

/** A property's name and a string that a call is given are apart. */
export const asProperty = (key: string): string => `.${key}`;

/** The string that a call goes by, among its first two arguments. */
function nameIn(call: Call): string | undefined {
  return call.arguments.slice(0, 2).map(stringOf).find(Boolean);
}

/** What a call of outside code gives back, when it asks for a name. */
export function givenBackBy(flow: Flow, call: Call): readonly Value[] {
  const given = flow.facts.givenOutside(nameIn(call));
  if (given.length === 0) return given;
  // Node's `once(emitter, name)` gives a listener's arguments, and `on(emitter, name)` a stream of those.
  const listOf = (items: readonly Value[]): Value[] => [
    { kind: 'collection', slots: [items, items, items], items: () => items },
  ];
  if (call.arguments.length === 1) return is(call, 'NewExpression') ? [] : given;
  if (stringOf(call.arguments[1]) === undefined) return [];
  return calleeName(call) === 'on' ? listOf(listOf(given)) : listOf(given);
}

/** Each function that outside code is given beside one of these names. One that is seen to be called needs no guess. */
export function subscribers(flow: Flow, files: readonly SourceFile[], names: ReadonlyMap<string, unknown>): Delivery[] {
  if (names.size === 0) return [];
  return files
    .flatMap((file) => file.calls)
    .flatMap((site) => {
      const [name = '', listener] = [nameIn(site), site.arguments[1]];
      if (!listener || !names.has(name) || !flow.sources(site.callee).some((value) => isOutside(flow, value)))
        return [];
      const isFollowed = (fn: FunctionNode): boolean => flow.facts.callersOf(fn).length > 0;
      return flow
        .functions(listener)
        .filter((fn) => !isFollowed(fn))
        .map((fn) => ({ listener: fn, caller: { site, passes: () => flow.facts.givenOutside(name) } }));
    });
}

interface Offer {
  readonly name: string;
  readonly value: Node;
  /** What is called with it, or assigned to. */
  readonly taker: Node;
}

/** An expression under its name, and all that it holds under keys. */
function offersIn(name: string | undefined, value: Node, taker: Node): Offer[] {
  const inner = unwrap(value);
  const properties = is(inner, 'ObjectExpression') ? inner.properties.filter((item) => is(item, 'ObjectProperty')) : [];
  const own =
    name === undefined || /Literal$|Function|^(Binary|Unary|JSX)/.test(inner.type) ? [] : [{ name, value, taker }];
  return [...own, ...properties.flatMap((item) => offersIn(asProperty(keyOf(item) ?? ''), item.value, taker))];
}

const offersOf = perText((file) => [
  ...file
    .find('AssignmentExpression')
    .flatMap(({ left, right }) => (isMember(left) ? offersIn(asProperty(keyOf(left) ?? ''), right, left.object) : [])),
  ...file.calls.flatMap((call) =>
    call.arguments.flatMap((node, index) =>
      offersIn(index > 0 ? stringOf(call.arguments[0]) : undefined, node, call.callee),
    ),
  ),
]);

/** By name, what outside code is given, for the names under which it may be given an object of the SDK. */
export function givenOutside(flow: Flow, files: readonly SourceFile[]): Map<string, Node[]> {
  const holdsSdkObject = (node: Node): boolean =>
    is(node, 'ObjectExpression')
      ? node.properties.some((item) => is(item, 'ObjectProperty') && holdsSdkObject(item.value))
      : flow.sources(node).some((value) => flow.isSdkObject(value));
  const given = new Map<string, Node[]>();
  for (const { name, value, taker } of files.flatMap(offersOf))
    if (flow.sources(taker).some((held) => isOutside(flow, held))) append(given, name, value);
  return new Map([...given].filter(([, nodes]) => nodes.some(holdsSdkObject)));
}
