import type { Value } from '../../kit/flow/values.js';
import type { Project } from '../../kit/project.js';
import { fileOf, perProject } from '../../kit/source-file.js';
import { calleeName, closest, is, isCall, keyOf, type Node, unwrap } from '../../kit/syntax.js';
import { OTHER, type Shape } from './schema.js';
import { PARSED, shapesOfValue } from './shapes.js';

/** Why a value on its way to or from the SDK could not be followed to code that can be rewritten. */
export type Gap =
  'any' | 'borrowed' | 'own-type' | 'into-own-type' | 'outside' | 'parsed' | 'pieced' | 'untraced' | 'unrecognised';

export const gapsIn = perProject(() => new Map<Node, { readonly gap: Gap; readonly shape: Shape }>());

export const isParsed = (value: Value): boolean => value.kind === 'external' && PARSED.test(value.path);

/** Whether an expression gives parsed JSON. A request whose type is not read is known by its `body` or `json()`. */
export function holdsJson(node: Node): boolean {
  const inner = unwrap(node);
  const read = is(inner, 'AwaitExpression') ? inner.argument : inner;
  const isNamed = isCall(read) ? calleeName(read) === 'json' : keyOf(read) === 'body';
  return isNamed || fileOf(node).project.flow.sources(node).some(isParsed);
}

/** Drops the gaps at values that, whatever their type, are seen to come only from the SDK or from rewritten literals. */
export function closeGaps(project: Project): void {
  for (const [node, { gap }] of gapsIn(project)) {
    const values = gap === 'any' ? project.flow.sources(node).filter((value) => !isPromised(value)) : [];
    const isKnown = (value: Value): boolean => {
      const shapes = shapesOfValue(project, value);
      return shapes.length > 0 && !shapes.includes(OTHER);
    };
    if (values.length > 0 && values.every(isKnown)) gapsIn(project).delete(node);
  }
}

/** Whether a value is only what a cast claims. */
function isPromised(value: Value): boolean {
  const origin = value.kind === 'external' ? value.origin : undefined;
  return (
    origin !== undefined &&
    is(origin, 'TSTypeReference') &&
    is(closest(origin, 'TSAsExpression', 'TSTypeAnnotation'), 'TSAsExpression')
  );
}
