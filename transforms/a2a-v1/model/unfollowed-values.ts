import type { Value } from '../../kit/js/analysis/flow/values.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import type { Project } from '../../kit/js/project/project.js';
import { calleeName, closest, is, isCall, keyOf, type Node, unwrap } from '../../kit/js/syntax/nodes.js';
import { perProject } from '../../kit/js/syntax/source-file.js';
import type { Severity } from '../../kit/migration.js';
import { OTHER, type Shape } from './schema.js';
import { PARSED, shapesOfValue } from './shapes.js';

/** Why a value on its way to or from the SDK could not be followed to code that can be rewritten. */
export type UnfollowedCause =
  'any' | 'borrowed' | 'own-type' | 'into-own-type' | 'outside' | 'parsed' | 'pieced' | 'untraced' | 'unrecognised';

export const unfollowedIn = perProject(
  () => new Map<Node, { readonly cause: UnfollowedCause; readonly shape: Shape }>(),
);

export const isParsed = (value: Value): boolean => value.kind === 'external' && PARSED.test(value.path);

/** Whether an expression gives parsed JSON. A request whose type is not read is known by its `body` or `json()`. */
export function holdsJson(node: Node): boolean {
  const inner = unwrap(node);
  const read = is(inner, 'AwaitExpression') ? inner.argument : inner;
  const isNamed = isCall(read) ? calleeName(read) === 'json' : keyOf(read) === 'body';
  return isNamed || sourcesOf(node).some(isParsed);
}

/** Forgets the values that, whatever their type, are seen to come only from the SDK or from rewritten literals. */
export function dropExplainedCauses(project: Project): void {
  for (const [node, { cause }] of unfollowedIn(project)) {
    const values = cause === 'any' ? project.flow.sources(node).filter((value) => !isOnlyAsserted(value)) : [];
    const isKnown = (value: Value): boolean => {
      const shapes = shapesOfValue(project, value);
      return shapes.length > 0 && !shapes.includes(OTHER);
    };
    if (values.length > 0 && values.every(isKnown)) unfollowedIn(project).delete(node);
  }
}

/** Whether a value is only what a cast claims. */
function isOnlyAsserted(value: Value): boolean {
  const origin = value.kind === 'external' ? value.origin : undefined;
  return is(origin, 'TSTypeReference') && is(closest(origin, 'TSAsExpression', 'TSTypeAnnotation'), 'TSAsExpression');
}

export const CAUSE_TEXTS: Readonly<Record<UnfollowedCause, string>> = {
  any: 'This reaches the SDK through `any` or a cast, so it was not rewritten',
  borrowed: 'This test passes 0.3 JSON that the program builds to code that now reads 1.x values',
  'own-type': 'This reaches the SDK under a type of your own, so it was not rewritten',
  'into-own-type': 'This SDK value goes to a type of your own that still has `kind`, which was not rewritten',
  outside: 'This comes from outside the code and goes to the SDK as it is',
  parsed: 'This is parsed JSON, and the code that takes it now expects a 1.x value',
  pieced: 'This is put together under a computed `kind`, so neither it nor its pieces were rewritten',
  unrecognised: 'This may reach the SDK, but has none of its shapes, so it was not rewritten',
  untraced: 'It could not be seen where this comes from before it reaches the SDK',
};

export const severityOf = (cause: UnfollowedCause): Severity =>
  cause === 'untraced' || cause === 'unrecognised' ? 'check' : 'blocker';
