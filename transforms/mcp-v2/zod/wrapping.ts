import { objectsOf, sourcesOf } from '../../kit/js/analysis/origins.js';
import { is, isMember, isRepeatable, keyOf, type Node, parentOf, unwrap } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { declarerOfName, initialValueOf } from '../../kit/js/syntax/variables.js';
import { zodPlan } from './plan.js';
import type { SchemaSite } from './sites.js';

/** How a raw shape becomes a whole schema: always, only where it is there, or not at all. */
export function wrappingOf(site: SchemaSite): 'always' | 'if given' | undefined {
  const { node, kind, form } = site;
  if (!node || kind !== 'shape' || staysRaw(site)) return undefined;
  if (form === 'positional' || isAlwaysGiven(node)) return 'always';
  return isRepeatable(node) && (form === 'update' || fileOf(node).typed) ? 'if given' : undefined;
}

function isAlwaysGiven(node: Node): boolean {
  const inner = unwrap(node);
  if (is(inner, 'ObjectExpression', 'CallExpression') || (is(inner, 'MemberExpression') && keyOf(inner) === 'shape'))
    return true;
  const file = fileOf(node);
  const { typeChecker } = file.project;
  const [declarer, initial] = [declarerOfName(inner), initialValueOf(inner)];
  if (is(declarer && parentOf(declarer), 'ImportDeclaration') || (initial !== inner && isAlwaysGiven(initial)))
    return true;
  if (isMember(inner) && sourcesOf(inner.object).every(({ kind }) => kind === 'module')) return true;
  if (!file.typed) return false;
  const type = typeChecker.typeOf(node);
  return type !== undefined && typeChecker.load().checker.getNonNullableType(type) === type;
}

// A loop over tools with no common type gives a union of shapes and a union of callbacks. TypeScript pairs those up
// for a raw shape, which v2 still takes, but not for one object type over all the shapes.

export function loopsOverUnlikeTools({ call, node, key, kind }: SchemaSite): boolean {
  const [file, callback] = [fileOf(call), call.arguments.at(-1)];
  const { typeChecker } = file.project;
  if (!file.typed || !node || kind !== 'shape' || key === 'outputSchema') return false;
  if (!is(callback, 'Identifier', 'MemberExpression') || sourcesOf(node).length < 2) return false;
  return Boolean(typeChecker.typeOf(node)?.isUnion() && typeChecker.typeOf(callback)?.isUnion());
}

/** Not where a shape is adapted, nor where one is empty, which v2's types do not take for a shape. */
export function staysRaw(site: SchemaSite): boolean {
  const { project } = fileOf(site.call);
  if (!site.node || zodPlan(project).adapted.has(site) || !loopsOverUnlikeTools(site)) return false;
  return objectsOf(site.node).every(({ properties }) => properties.length > 0);
}
