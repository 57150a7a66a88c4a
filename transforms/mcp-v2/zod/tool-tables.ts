import { fileOf } from '../../kit/source-file.js';
import { is } from '../../kit/syntax.js';
import { zodPlan } from './plan.js';
import type { Site } from './sites.js';

// A loop over tools with no common type gives a union of shapes and a union of callbacks. TypeScript pairs those up
// for a raw shape, which v2 still takes, but not for one object type over all the shapes.

export function isOverUnlikeTools({ call, node, key, kind }: Site): boolean {
  const [file, callback] = [fileOf(call), call.arguments.at(-1)];
  const { flow, oracle } = file.project;
  if (!file.typed || !node || kind !== 'shape' || key === 'outputSchema') return false;
  if (!is(callback, 'Identifier', 'MemberExpression') || flow.sources(node).length < 2) return false;
  return Boolean(oracle.typeOf(node)?.isUnion() && oracle.typeOf(callback)?.isUnion());
}

/** Not where a shape is adapted, nor where one is empty, which v2's types do not take for a shape. */
export function staysRaw(site: Site): boolean {
  const { project } = fileOf(site.call);
  if (!site.node || zodPlan(project).adapted.has(site) || !isOverUnlikeTools(site)) return false;
  return project.flow.written(site.node, 'ObjectExpression').every(({ properties }) => properties.length > 0);
}
