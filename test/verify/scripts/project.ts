import { affectedProjects } from '../../../src/verify/affected-projects.js';
import { treeOf } from '../../packages/tree.js';

/** What a check is told of the first project that `changes` touch. */
export function projectContext(files, changes, verify = {}) {
  const context = {
    before: treeOf(files),
    after: treeOf({ ...files, ...changes }),
    changed: Object.keys(changes),
    migrations: [{ migration: { id: 'm', detects: { name: '@x/sdk' } } }],
    options: { verify },
    onProgress() {},
  };
  return { ...context, ...affectedProjects(context)[0] };
}
