import type { Value } from '../../kit/js/analysis/flow/values.js';
import { objectsOf, sourcesOf } from '../../kit/js/analysis/origins.js';
import { is, isCall, isMember, isRepeatable, keyOf, type Node, parentOf, unwrap } from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { declarerOfName, initialValueOf } from '../../kit/js/syntax/variables.js';
import { lintsDeprecations } from './deprecations.js';
import { zodPlan } from './plan.js';
import type { SchemaSite } from './sites.js';

/** How a raw shape becomes a whole schema: always, only where it is there, or not at all. */
export function wrappingOf(site: SchemaSite): 'always' | 'if given' | undefined {
  const { node, kind, form, call } = site;
  if (!node || kind !== 'shape' || zodPlan(fileOf(call).project).adapted.has(site) || staysRaw(site)) return undefined;
  if (form === 'positional' || isAlwaysGiven(node)) return 'always';
  return isRepeatable(node) && (form === 'update' || fileOf(node).typed) ? 'if given' : undefined;
}

export function isRewrittenSchema(node: Node): boolean {
  const { sites, adapted } = zodPlan(fileOf(node).project);
  return sites.some((site) => site.node === node && (adapted.has(site) || wrappingOf(site) !== undefined));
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

/** `register…()` calls `z.object()` on a shape itself, so one is wrapped only where the compiler or the linter would object. */
export function staysRaw(site: SchemaSite): boolean {
  const { call, form, key, node, values } = site;
  const { project, typed } = fileOf(call);
  if (form === 'update') return false;
  if (!typed) return true;
  if (key === 'outputSchema' && !takesRawInput(site)) return false;
  if (values.length > 1 && loopsOverUnlikeTools(site))
    return objectsOf(node).every(({ properties }) => properties.length > 0);
  const isMini = [...site.parts.values].some(({ specifier }) => specifier.includes('mini'));
  return !isMini && !values.some(isKnownByType) && !lintsDeprecations(project);
}

/** v2's types take a shape of `ZodType`s, which zod 4's own `ZodRawShape` is not. */
const isKnownByType = (value: Value): boolean =>
  value.kind === 'collection' || (value.kind === 'external' && !isCall(value.origin));

/** The one overload that takes a raw output shape wants a raw input shape too. */
function takesRawInput({ call }: SchemaSite): boolean {
  const { project } = fileOf(call);
  const input = inputSites(project).get(call);
  if (input?.kind === 'ready') return is(input.node, 'ObjectExpression') && input.node.properties.length === 0;
  return input?.kind === 'shape' && !zodPlan(project).adapted.has(input) && staysRaw(input);
}

const inputSites = perProject(
  (project) =>
    new Map(
      zodPlan(project)
        .sites.filter(({ key }) => key === 'inputSchema')
        .map((site) => [site.call, site]),
    ),
);

// A loop over tools with no common type gives a union of shapes and a union of callbacks. TypeScript pairs those up
// for raw shapes, unless one is empty, but not for one object type over all the shapes.

export function loopsOverUnlikeTools({ call, node, key, kind }: SchemaSite): boolean {
  const [file, callback] = [fileOf(call), call.arguments.at(-1)];
  const { typeChecker } = file.project;
  if (!file.typed || !node || kind !== 'shape' || key === 'outputSchema') return false;
  if (!is(callback, 'Identifier', 'MemberExpression') || sourcesOf(node).length < 2) return false;
  return Boolean(typeChecker.typeOf(node)?.isUnion() && typeChecker.typeOf(callback)?.isUnion());
}
