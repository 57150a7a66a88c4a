import { is, keyOf, type Node } from '../../syntax/nodes.js';
import { type External, TOO_MIXED, UNKNOWN, type Value } from './values.js';

// A helper that is called from everywhere mixes thousands of values, and each step from there multiplies the work.

const MAX_VALUES = 600;
/** A protocol has some twenty shapes, and a program writes each in a few ways. More than that is generic code. */
const MAX_SORTS = 40;
/** Of strings, numbers and bare types, a sample says as much as all of them. */
const MAX_PLAIN = 48;
/** A place that holds what was too mixed is followed no further, unless what else it holds is little. */
const MAX_BESIDE_TOO_MIXED = 12;

const isPlain = (value: Value): boolean =>
  value.kind === 'described' ||
  (value.kind === 'external' && value.library === 'global') ||
  (value.kind === 'written' && value.node.type.endsWith('Literal'));

const isLibrarys = (value: Value): boolean => value.kind === 'external' && value.library !== value.specifier;

/** Cuts a long answer down, and marks the cut. The SDK's working objects are never lost to it. */
export function withinLimits(values: readonly Value[], isObject: (value: Value) => boolean): readonly Value[] {
  if (values.length <= MAX_BESIDE_TOO_MIXED) return values;
  if (isTooMixed(values)) return [TOO_MIXED, ...values.filter(isObject).slice(0, MAX_PLAIN)];
  if (values.length <= MAX_PLAIN) return values;
  const plain = values.filter(isPlain);
  const others = values.filter((value) => !isPlain(value));
  if (plain.length <= MAX_PLAIN && others.length <= MAX_VALUES) return values;
  const kept = others.sort((a, b) => Number(isLibrarys(b)) - Number(isLibrarys(a))).slice(0, MAX_VALUES);
  return [...new Set([...kept, ...plain.slice(0, MAX_PLAIN), ...UNKNOWN])];
}

function isTooMixed(values: readonly Value[]): boolean {
  if (values.length > MAX_VALUES || values.includes(TOO_MIXED)) return true;
  return values.length > MAX_SORTS && new Set(values.map(sortOf)).size > MAX_SORTS;
}

const isMadeByPackage = ({ library, path }: External): boolean => library !== 'global' && path.endsWith('()');
const isData = (property: Node): boolean => !(is(property, 'ObjectProperty') && is(property.value, 'CallExpression'));

const sorts = new WeakMap<Node, string>();

/** A hundred messages are one sort of value, as they have the same keys. So are a hundred schemas, whose fields are calls. */
function sortOf(value: Value): string | Value {
  if (value.kind === 'external') return isLibrarys(value) || isMadeByPackage(value) ? value.library : value.path;
  if (value.kind === 'described' && is(value.node, 'TSInterfaceDeclaration', 'TSTypeLiteral')) return value;
  if (value.kind !== 'written') return value.kind;
  if (!is(value.node, 'ObjectExpression')) return value.node.type;
  const sort = sorts.get(value.node) ?? value.node.properties.filter(isData).map(keyOf).sort().join();
  sorts.set(value.node, sort);
  return sort;
}
