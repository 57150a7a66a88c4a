import { usesOf, usesOfTarget } from '../../kit/js/analysis/forward-uses.js';
import {
  type Call,
  calleeName,
  callOf,
  is,
  keyOf,
  type Node,
  nameOf,
  parentOf,
  userOf,
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { argumentRoles } from '../../mcp/registration.js';
import { configKeyOf } from '../handlers/register-methods.js';
import { zodPlan } from '../zod/plan.js';
import { wrappingOf } from '../zod/wrapping.js';

/**
 * What each argument of a v1 registration is. A role between the name and the callback is the way to that value in
 * v2's config: `description`, or `inputSchema.shape` for a shape that gets wrapped.
 */
export type Layout = readonly string[];

export const isInConfig = (role: string | undefined): role is string =>
  /^(description|inputSchema|argsSchema|annotations)\b/.test(role ?? '');

export const callbackIndex = (layouts: readonly Layout[]): number => (layouts[0]?.includes('uri') ? 3 : 2);

const wrappedCalls = perProject(
  (project) => new Set(zodPlan(project).sites.flatMap((site) => (wrappingOf(site) ? [site.call] : []))),
);

export function layoutOf(call: Call): Layout {
  const method = calleeName(call);
  if (method === 'resource') return ['name', 'uri', ...(call.arguments.length > 3 ? ['metadata'] : []), 'callback'];
  const roles = argumentRoles(call) ?? call.arguments.slice(2).map(() => 'opaque');
  const suffix = (role: string): string =>
    role === 'shape' && wrappedCalls(fileOf(call).project).has(call) ? '.shape' : '';
  return ['name', ...roles.map((role) => configKeyOf(role, method) + suffix(role)), 'callback'];
}

const NAMED_FOR: readonly (readonly [label: RegExp, role: RegExp])[] = [
  [/handler|callback|^(cb|fn|h)$/i, /^callback/],
  [/schema|shape|param/i, /Schema/],
  [/desc/i, /^description/],
  [/annotation|hint/i, /^annotations/],
];

/**
 * The role at a position. Where the registrations that can be meant differ, the test can be true only of those in
 * which `taker`, the expression or name that gets the argument, gets what it is used as.
 */
export function roleAt(layouts: readonly Layout[], index: number, taker?: Node): string | undefined {
  const roles = [...new Set(layouts.flatMap((layout) => layout[index] ?? []))];
  const meant = roles.length > 1 && taker ? roles.filter((role) => usedAs(taker)?.test(role)) : roles;
  return meant.length === 1 && meant[0] !== 'opaque' ? meant[0] : undefined;
}

function usedAs(taker: Node): RegExp | undefined {
  const uses = is(taker, 'Identifier') ? usesOfTarget(taker) : usesOf(taker);
  const cast = wrapped(taker);
  if (uses.some(callOf) || (is(cast, 'TSAsExpression') && is(cast.typeAnnotation, 'TSFunctionType')))
    return /^callback/;
  const label = nameOf(taker) ?? labelOf(taker);
  return NAMED_FOR.find(([pattern]) => pattern.test(label))?.[1];
}

/** The name under which an expression's value is kept or returned. */
function labelOf(node: Node): string {
  const user = userOf(node);
  if (is(user, 'ConditionalExpression', 'LogicalExpression')) return labelOf(user);
  if (is(user, 'VariableDeclarator')) return nameOf(user.id) ?? '';
  if (is(user, 'AssignmentExpression')) return fileOf(node).textOf(user.left);
  if (!is(user, 'ReturnStatement', 'ArrowFunctionExpression')) return keyOf(user) ?? '';
  const fn = is(user, 'ReturnStatement') ? functionOf(user) : user;
  if (is(fn, 'FunctionDeclaration')) return nameOf(fn.id) ?? '';
  return fn && is(parentOf(fn), 'VariableDeclarator') ? labelOf(fn) : '';
}
