import type { Provided } from '../../migration.js';
import type { Project } from '../project/project.js';
import { is, isFunction, isNamed, within } from '../syntax/nodes.js';
import type { SourceFile } from '../syntax/source-file.js';
import { returnedBy } from './flow/calls.js';
import { exportNames, exportOf } from './flow/modules.js';
import type { Value } from './flow/values.js';

const MAX_ENTRIES = 40;

/** The SDK's objects that each published package hands to its users. Undefined when none does. */
export function providedBy(project: Project): Record<string, Provided> | undefined {
  const found = project.packages.flatMap(({ manifest, name, private: isPrivate }) => {
    const path = name && !isPrivate ? project.resolver.resolve(manifest, name) : undefined;
    const entry = project.files.find((file) => file.path === path);
    const entries = entry ? objectsOf(entry).slice(0, MAX_ENTRIES) : [];
    return name && entries.length > 0 ? [[name, Object.fromEntries(entries)] as const] : [];
  });
  return found.length > 0 ? Object.fromEntries(found.slice(0, MAX_ENTRIES)) : undefined;
}

function objectsOf(entry: SourceFile): [string, Provided[string]][] {
  const { flow } = entry.project;
  const places = exportNames(flow, entry).flatMap((name): [string, readonly Value[]][] => {
    const values = exportOf(flow, entry, name, 'value');
    // The flow takes a default export for the module itself.
    const path = name === 'default' ? '' : name;
    const [fn, other] = values.map((value) => (value.kind === 'written' ? value.node : undefined));
    if (!isFunction(fn) || other) return [[path, values]];
    const passed = fn.params.flatMap((param, position) =>
      within(fn, 'CallExpression')
        .filter(({ callee }) => is(param, 'Identifier') && isNamed(callee, param.name))
        .flatMap((call) =>
          call.arguments.map((node, index): [string, readonly Value[]] => [
            `${path}(${position})(${index})`,
            flow.sources(node),
          ]),
        ),
    );
    return [[`${path}()`, returnedBy(flow, fn)], ...passed];
  });
  return places.flatMap(([place, values]): [string, Provided[string]][] => {
    const [first] = values;
    if (first?.kind !== 'external' || first.library !== flow.library.name || !flow.library.isObject?.(first.path))
      return [];
    const isAlways = values.every((value) => value.kind === 'external' && value.path === first.path);
    return isAlways ? [[place, { specifier: first.specifier, path: first.path }]] : [];
  });
}
