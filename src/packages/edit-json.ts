import { type Node, parseTree } from 'jsonc-parser';

export function splice(text: string, start: number, end: number, insert = ''): string {
  return text.slice(0, start) + insert + text.slice(end);
}

/** Where a new key goes: in order when the keys are sorted, else last. */
export function insertionIndex(keys: readonly string[], key: string): number {
  const orders = [(a: string, b: string) => a.localeCompare(b, 'en') <= 0, (a: string, b: string) => a <= b];
  const inOrder = orders.find((order) => keys.every((next, i) => i === 0 || order(keys[i - 1] ?? '', next)));
  const index = inOrder ? keys.findIndex((other) => !inOrder(other, key)) : -1;
  return index === -1 ? keys.length : index;
}

/** Sets or removes one string in a JSON text, in the style of its neighbours. An object left empty goes too. */
export function editJson(text: string, keys: readonly string[], value: string | undefined): string {
  // A space in place of the BOM keeps the offsets.
  const root = parseTree(text.replace(/^\uFEFF/, ' '));
  if (!root) return text;
  const node = nodeAt(root, keys);
  // The same key may stand there again.
  if (value === undefined) return node?.parent ? editJson(remove(text, node.parent), keys, value) : text;
  if (node) return splice(text, node.offset, end(node), JSON.stringify(value));

  const depth = keys.findLastIndex((_, i) => nodeAt(root, keys.slice(0, i)));
  const parent = nodeAt(root, keys.slice(0, depth)) ?? root;
  return insert(text, root, parent, keys.slice(depth), depth + 1, value);
}

const keyOf = (property: Node): unknown => property.children?.[0]?.value;

/** Of two equal keys, `JSON.parse` and so every package manager reads the last. */
function nodeAt(node: Node | undefined, [key, ...rest]: readonly string[]): Node | undefined {
  if (key === undefined) return node;
  const property = node?.type === 'object' ? node.children?.findLast((each) => keyOf(each) === key) : undefined;
  return nodeAt(property?.children?.[1], rest);
}

function end(node: Node): number {
  return node.offset + node.length;
}

function remove(text: string, property: Node): string {
  const siblings = property.parent?.children ?? [];
  const index = siblings.indexOf(property);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  if (next) return splice(text, property.offset, next.offset);
  if (previous) return splice(text, end(previous), end(property));
  const owner = property.parent?.parent;
  // Without its twin, an earlier section of the same name would come into force.
  const isOnly = owner?.parent?.children?.every((each) => each === owner || keyOf(each) !== keyOf(owner));
  return owner && isOnly ? remove(text, owner) : splice(text, property.offset, end(property));
}

function insert(text: string, root: Node, parent: Node, keys: readonly string[], depth: number, value: string): string {
  const spaceBefore = (node: Node): string => /\s*$/.exec(text.slice(node.parent?.offset, node.offset))?.[0] ?? '';
  const first = root.children?.[0];
  const [, eol = '', unit = ''] = /(\r?\n)([ \t]*)$/.exec(first ? spaceBefore(first) : '\n  ') ?? [];
  const colon = eol || /":\s/.test(text) ? ': ' : ':';
  const lineAt = (level: number): string => eol + unit.repeat(level);
  const entry = ([key, ...rest]: readonly string[], level: number): string =>
    JSON.stringify(key) + colon + (rest.length > 0 ? object(rest, level + 1) : JSON.stringify(value));
  const object = (path: readonly string[], level: number): string =>
    `{${lineAt(level)}${entry(path, level)}${lineAt(level - 1)}}`;

  const siblings = parent.type === 'object' ? (parent.children ?? []) : [];
  const last = siblings.at(-1);
  if (!last) return splice(text, parent.offset, end(parent), object(keys, depth));

  const names = siblings.map((property) => String(keyOf(property)));
  const index = depth === 1 ? sectionIndex(names, keys[0] ?? '') : insertionIndex(names, keys[0] ?? '');
  const next = siblings[index];
  const separator = `,${spaceBefore(last)}`;
  return next
    ? splice(text, next.offset, next.offset, entry(keys, depth) + separator)
    : splice(text, end(last), end(last), separator + entry(keys, depth));
}

/** A new section goes beside the other dependency sections, with `dependencies` first. */
function sectionIndex(names: readonly string[], section: string): number {
  const isSection = (name: string): boolean => /dependencies$/i.test(name);
  if (!names.some(isSection)) return names.length;
  return section === 'dependencies' ? names.findIndex(isSection) : names.findLastIndex(isSection) + 1;
}
