import type { Project } from '../../kit/js/project/project.js';
import { type Call, is, parentOf, returnsOf } from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { type Implementer, implementersOf, methodOf } from '../model/implementers.js';
import { holds, storedTasksIn } from '../model/shapes.js';
import { unfollowedIn } from '../model/unfollowed-values.js';
import { isCopy, isJsonCall } from './json.js';

interface Store {
  readonly node: Implementer['node'];
  readonly writes: readonly Call[];
  readonly reads: readonly Call[];
}

export const storesIn = perProject((project): Store[] =>
  implementersOf(project, 'TaskStore').map(({ node }) => {
    const load = methodOf(node, 'load');
    const loaded = (load ? returnsOf(load) : []).flatMap((result) => project.flow.sources(result));
    const origins = loaded.flatMap((value) =>
      value.kind === 'external' && value.path === 'JSON.parse()' ? (value.origin ?? []) : [],
    );
    const cast = fileOf(node).calls.filter(
      (call) => isJsonCall(call, 'parse') && is(parentOf(call), 'TSAsExpression') && holds(parentOf(call), 'Task'),
    );
    const reads = [...new Set([...origins, ...cast])]
      .filter((call) => isJsonCall(call, 'parse'))
      .filter((call) => !isJsonCall(call.arguments[0], 'stringify'));
    const files = [...new Set([node, ...reads].map(fileOf))];
    const writes = files
      .flatMap((file) => file.calls)
      .filter((call) => isJsonCall(call, 'stringify') && !isCopy(call) && holds(call.arguments[0], 'Task'));
    return { node, reads, writes };
  }),
);

/** Marks what the stores parse as tasks, so that rules follow those values as they do the SDK's own. */
export function markStoredTasks(project: Project): void {
  for (const { reads, writes } of storesIn(project))
    if (writes.length > 0) for (const read of reads) storedTasksIn(project).add(read);
  for (const node of unfollowedIn(project).keys()) {
    const origins = project.flow
      .sources(node)
      .flatMap((value) => (value.kind === 'external' && value.library === 'global' ? (value.origin ?? []) : []));
    if (origins.length > 0 && origins.every((origin) => storedTasksIn(project).has(origin)))
      unfollowedIn(project).delete(node);
  }
}
