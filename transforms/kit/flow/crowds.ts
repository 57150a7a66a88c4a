import { is, keyOf, type Node } from '../syntax.js';
import { CROWD, UNKNOWN, type Value } from './values.js';

// A helper that is called from everywhere mixes thousands of values, and each step from there multiplies the work.

const MAX_VALUES = 600;
/** A protocol has some twenty shapes, and a program writes each in a few ways. More than that is generic code. */
const MAX_SORTS = 40;
/** Of strings, numbers and bare types, a sample says as much as all of them. */
const MAX_PLAIN = 48;
/** A place that a crowd reaches is followed no further, unless what else it holds is little. */
const MAX_BESIDE_CROWD = 12;

const isPlain = (value: Value): boolean =>
  value.kind === 'described' ||
  (value.kind === 'external' && value.library === 'global') ||
  (value.kind === 'written' && value.node.type.endsWith('Literal'));

const isLibrarys = (value: Value): boolean => value.kind === 'external' && value.library !== value.specifier;

/** Cuts a long answer down. A library's values are kept first, and the cut is marked. */
export function thinned(values: readonly Value[], givesUp: boolean): readonly Value[] {
  if (values.length <= MAX_BESIDE_CROWD) return values;
  if (givesUp && isCrowd(values)) return [CROWD];
  if (values.length <= MAX_PLAIN) return values;
  const plain = values.filter(isPlain);
  const others = values.filter((value) => !isPlain(value));
  if (plain.length <= MAX_PLAIN && others.length <= MAX_VALUES) return values;
  const kept = others.sort((a, b) => Number(isLibrarys(b)) - Number(isLibrarys(a))).slice(0, MAX_VALUES);
  return [...new Set([...kept, ...plain.slice(0, MAX_PLAIN), ...UNKNOWN])];
}

function isCrowd(values: readonly Value[]): boolean {
  if (values.length > MAX_VALUES || values.includes(CROWD)) return true;
  return values.length > MAX_SORTS && new Set(values.map(sortOf)).size > MAX_SORTS;
}

const sorts = new WeakMap<Node, string>();

/** A hundred messages are one sort of value: object literals differ only by their keys. */
function sortOf(value: Value): string | Value {
  if (value.kind === 'external') return isLibrarys(value) ? value.library : value.path;
  if (value.kind === 'described' && is(value.node, 'TSInterfaceDeclaration', 'TSTypeLiteral')) return value;
  if (value.kind !== 'written') return value.kind;
  if (!is(value.node, 'ObjectExpression')) return value.node.type;
  const sort = sorts.get(value.node) ?? value.node.properties.map(keyOf).sort().join();
  sorts.set(value.node, sort);
  return sort;
}
