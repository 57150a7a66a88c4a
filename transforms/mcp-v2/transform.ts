import { providedBy } from '../kit/js/analysis/provided.js';
import { Project } from '../kit/js/project/project.js';
import { isTestFile } from '../kit/migration.js';
import { defineTransform, OTHER_RULES } from '../kit/runner.js';
import { mcpLibrary } from '../mcp/library.js';
import { SCOPE, V1 } from '../mcp/targets.js';
import { dependencyChanges } from './dependencies.js';
import { stillOnV1 } from './imports/leftovers.js';
import { NEXT_STEP } from './next-step.js';
import { rules } from './rules/index.js';
import { mcpWire } from './wire.js';

export const transform = defineTransform({
  rules,
  order: [
    // These keep files on v1, which the others then pass over.
    ...['tasks-removed', 'websocket-removed', 'v1-boundary', 'ext-apps'],
    // These settle the local names that the others write.
    ...['imports', 'zod-version'],
    OTHER_RULES,
    // These ask which imports the others have left in use.
    ...['module-mock', 'removed-export', 'unmigrated'],
    // This needs to know every module that is added.
    'jest-mapper',
  ],
  wire: mcpWire,
  open: (input, purpose) =>
    new Project(input, purpose, {
      mentions: /@modelcontextprotocol\W+(sdk|client|server|node|express|ext-apps)(?![\w-])|['"]mcp-handler['"/]/,
      library: mcpLibrary,
      declarations: {
        [V1]: 'mcp-sdk-v1',
        [`${SCOPE}server`]: `${SCOPE}server`,
        zod: 'zod',
        'zod-to-json-schema': 'zod-to-json-schema',
      },
    }),
  opensOnce: true,
  conclude: (project, result) => ({
    dependencies: dependencyChanges(project, result.files, stillOnV1(project, result)),
    provides: providedBy(project),
    notes: [...result.files].some(([path, text]) => !isTestFile(path) && mcpWire.startsServer.test(text))
      ? [NEXT_STEP]
      : [],
  }),
});
