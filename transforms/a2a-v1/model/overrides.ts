import type { Project } from '../../kit/project.js';
import { declarationOf } from '../../kit/scope.js';
import { fileOf, perProject } from '../../kit/source-file.js';
import { annotationOf, is, type Node } from '../../kit/syntax.js';
import { claimOf, claimsIn, exportNameOf } from './shapes.js';

/** The shapes of which 0.3 required no field, so that a few overrides had the same type as a whole value. */
const ALL_OPTIONAL = /^(MessageSendConfiguration|AgentCapabilities)$/;

/** The annotations of the names that hold only overrides. */
export const partialTypesIn = perProject(() => new Set<Node>());

function declaredType(name: Node): Node | undefined {
  const declaration = is(name, 'Identifier') ? declarationOf(name) : undefined;
  return declaration && annotationOf(declaration);
}

export const isOverrides = (name: Node): boolean =>
  partialTypesIn(fileOf(name).project).has(declaredType(name) ?? name);

/** What is spread over other fields has to stay partial: filled with empty values, it would overwrite them. */
export function keepOverridesPartial(project: Project): void {
  const claims = claimsIn(project);
  for (const [literal, { shape }] of [...claims]) {
    const spreads = is(literal, 'ObjectExpression') && ALL_OPTIONAL.test(shape) ? literal.properties.slice(1) : [];
    for (const { argument } of spreads.filter((item) => is(item, 'SpreadElement'))) {
      for (const source of project.flow.written(argument, 'ObjectExpression'))
        if (source !== literal && claimOf(source)?.shape === shape) claims.set(source, { shape, fragment: true });
      const type = declaredType(argument);
      if (is(type, 'TSTypeReference') && exportNameOf(type.typeName) === shape) partialTypesIn(project).add(type);
    }
  }
}
