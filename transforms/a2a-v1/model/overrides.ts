import type { Project } from '../../kit/js/project/project.js';
import { annotationOf, is, type Node } from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { bindingOf } from '../../kit/js/syntax/variables.js';
import { exportNameOf, literalsBehind, sdkLiteralOf, sdkLiteralsIn } from './shapes.js';

/** The shapes of which 0.3 required no field, so that a few overrides had the same type as a whole value. */
const ALL_OPTIONAL = /^(MessageSendConfiguration|AgentCapabilities)$/;

/** The annotations of the names that hold only overrides. */
export const partialTypesIn = perProject(() => new Set<Node>());

function declaredType(name: Node): Node | undefined {
  const id = bindingOf(name);
  return id && annotationOf(id);
}

export const isOverrides = (name: Node): boolean =>
  partialTypesIn(fileOf(name).project).has(declaredType(name) ?? name);

/** What is spread over other fields has to stay partial: filled with empty values, it would overwrite them. */
export function keepOverridesPartial(project: Project): void {
  const sdkLiterals = sdkLiteralsIn(project);
  for (const [literal, { shape }] of [...sdkLiterals]) {
    const spreads = is(literal, 'ObjectExpression') && ALL_OPTIONAL.test(shape) ? literal.properties.slice(1) : [];
    for (const { argument } of spreads.filter((item) => is(item, 'SpreadElement'))) {
      for (const source of literalsBehind(argument))
        if (source !== literal && sdkLiteralOf(source)?.shape === shape)
          sdkLiterals.set(source, { shape, fragment: true });
      const type = declaredType(argument);
      if (is(type, 'TSTypeReference') && exportNameOf(type.typeName) === shape) partialTypesIn(project).add(type);
    }
  }
}
