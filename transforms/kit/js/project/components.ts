import { lineAt } from '../../edits.js';
import type { Reporter } from '../../rule.js';
import { specifiersIn } from './module-graph.js';
import type { Project } from './project.js';

export const isComponent = (path: string): boolean => /\.(vue|svelte|astro)$/i.test(path);

/** Frameworks define these in settings that are generated, and so are not in the repository. */
const FRAMEWORK_ALIAS = /^(\$lib|~|@)\//;

/**
 * No rule reads a component, though one may use what a migrated module exports without naming the SDK. Reports each
 * that imports such a module and holds one of `marks`, words that hardly any code but the SDK's has.
 */
export function reportComponents(context: Reporter, project: Project, sdk: string, marks: RegExp): void {
  const { tree, graph, resolver, mentioning, held } = project;
  const exposed = graph.withImporters([...mentioning].filter((path) => !held.has(path)));
  for (const file of tree.paths.filter(isComponent)) {
    const text = tree.read(file) ?? '';
    const mark = marks.exec(text);
    if (!mark || text.includes(sdk)) continue;
    const isLinked = specifiersIn(text).some((specifier) => {
      const target = resolver.resolve(file, specifier);
      return target ? exposed.has(target) : FRAMEWORK_ALIAS.test(specifier) && project.dependencyOf(file, sdk);
    });
    const message =
      'This component appears to use the SDK through another module, and components are not rewritten. Check its use of the SDK by hand.';
    if (isLinked) context.report({ path: file, line: lineAt(text, mark.index) }, 'check', message);
  }
}
