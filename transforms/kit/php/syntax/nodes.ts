import type { PhpFile, PhpNode } from './parse.js';

export const CLOSURES = ['anonymous_function', 'arrow_function'];
export const FUNCTIONS = [...CLOSURES, 'function_definition', 'method_declaration'];
export const CLASSES = [
  'class_declaration',
  'anonymous_class',
  'interface_declaration',
  'trait_declaration',
  'enum_declaration',
];
export const METHOD_CALLS = ['member_call_expression', 'nullsafe_member_call_expression', 'scoped_call_expression'];
export const CALLS = [...METHOD_CALLS, 'function_call_expression'];
export const PROPERTY_READS = ['member_access_expression', 'nullsafe_member_access_expression'];
export const NAMES = ['name', 'qualified_name', 'relative_name'];
export const STRINGS = ['string', 'encapsed_string', 'heredoc', 'nowdoc'];

export const is = (node: PhpNode | undefined, ...types: readonly string[]): boolean => types.includes(node?.type ?? '');

export const field = (node: PhpNode | undefined, name: string): PhpNode | undefined =>
  node?.children.find((candidate) => candidate.field === name);

export const child = (node: PhpNode | undefined, ...types: readonly string[]): PhpNode | undefined =>
  node?.children.find((candidate) => is(candidate, ...types));

/** PHP ignores case in the names of classes, functions and methods. */
export const sameName = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

/** The name of a declaration, a called method or a property that is read. */
export const nameOf = (node: PhpNode | undefined): string => field(node, 'name')?.text ?? '';

/** Where to report on a declaration or a call, which may begin lines above its name. */
export const nameNodeOf = (node: PhpNode): PhpNode => field(node, 'name') ?? node;

export const isNull = (node: PhpNode | undefined): boolean => is(node, 'null');

export const hasModifier = (declaration: PhpNode | undefined, ...modifiers: readonly string[]): boolean =>
  !!declaration?.children.some(
    ({ type, text }) => type.endsWith('_modifier') && modifiers.includes(text.toLowerCase()),
  );

export const nodesIn = (files: readonly PhpFile[], ...types: readonly string[]): PhpNode[] =>
  files.flatMap(({ nodes }) => nodes.filter((node) => is(node, ...types)));

/** The nearest ancestor of one of these types. */
export function closest(node: PhpNode, ...types: readonly string[]): PhpNode | undefined {
  let ancestor = node.parent;
  while (ancestor && !is(ancestor, ...types)) ancestor = ancestor.parent;
  return ancestor;
}

/** A node and all below it, in the order of the text, without entering the nodes for which `enters` is false. */
export function descendants(root: PhpNode | undefined, enters: (node: PhpNode) => boolean = () => true): PhpNode[] {
  const found: PhpNode[] = [];
  const pending = root ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    found.push(node);
    if (node === root || enters(node)) for (const inner of node.children.toReversed()) pending.push(inner);
  }
  return found;
}

/** What runs when `root` runs: the bodies of the functions and classes that it defines do not. */
export function ownCode(root: PhpNode | undefined): PhpNode[] {
  return is(root, ...CLOSURES) ? [] : descendants(root, (node) => !is(node, ...FUNCTIONS, 'declaration_list'));
}

export function unwrap(node: PhpNode | undefined): PhpNode | undefined {
  return is(node, 'parenthesized_expression') ? unwrap(node?.children[0]) : node;
}

export const parametersOf = (fn: PhpNode | undefined): readonly PhpNode[] => field(fn, 'parameters')?.children ?? [];

/** The expressions that a function returns. */
export function returnsOf(fn: PhpNode): PhpNode[] {
  const body = field(fn, 'body');
  if (is(fn, 'arrow_function')) return body ? [body] : [];
  return ownCode(body).flatMap((node) => (is(node, 'return_statement') ? node.children : []));
}

/** The `argument` nodes of a call or a `new`. */
export function argumentsOf(call: PhpNode): PhpNode[] {
  const list = child(child(call, 'anonymous_class') ?? call, 'arguments');
  return list?.children.filter((node) => is(node, 'argument')) ?? [];
}

export const hasSpread = (call: PhpNode): boolean =>
  argumentsOf(call).some((argument) => child(argument, 'variadic_unpacking'));

/** Whether it is `f(...)`, which makes a closure and calls nothing. */
export const isCallableReference = (call: PhpNode): boolean =>
  !!child(child(call, 'arguments'), 'variadic_placeholder');

/** The argument for a parameter, given by name or at its position from 0. */
export function argumentFor(call: PhpNode, name: string, position = Number.POSITIVE_INFINITY): PhpNode | undefined {
  const all = argumentsOf(call);
  const positional = all.filter((argument) => !field(argument, 'name'));
  const shifted = positional.slice(0, position + 1).some((argument) => child(argument, 'variadic_unpacking'));
  return all.find((argument) => nameOf(argument) === name) ?? (shifted ? undefined : positional[position]);
}

/** The same, as the expression that is passed. */
export const valueFor = (call: PhpNode, name: string, position?: number): PhpNode | undefined =>
  unwrap(argumentFor(call, name, position)?.children.at(-1));

/** The text of a string that is all literal, with its escapes as written. */
export function literalText(node: PhpNode | undefined): string | undefined {
  const plain =
    is(node, 'string', 'encapsed_string') &&
    node?.children.every((part) => is(part, 'string_content', 'escape_sequence'));
  return plain ? node?.text.slice(1, -1) : undefined;
}

export function operatorOf(binary: PhpNode): string {
  return binary.file.text.slice(field(binary, 'left')?.end, field(binary, 'right')?.start).trim();
}
