import { Project } from '../kit/js/project/project.js';
import { type Finding, isTestFile } from '../kit/migration.js';
import { defineTransform, OTHER_RULES } from '../kit/runner.js';
import { mcpLibrary } from '../mcp/library.js';
import { dependencyChanges } from './dependencies.js';
import { callsToSdk } from './entries/find.js';
import { hasEntriesToMove } from './entries/plans.js';
import { tidyBlankLines } from './rewrite/blank-lines.js';
import { rules } from './rules/index.js';
import { removedApi } from './rules/removed-api.js';
import { wire } from './wire/probe.js';

export const transform = defineTransform({
  rules,
  // They compete for the names of new variables and functions.
  order: ['stdio', 'stateless-route', 'legacy-route', OTHER_RULES],
  wire,
  open: (input, purpose) =>
    new Project(input, purpose, {
      mentions: /@modelcontextprotocol\/(client|server|server-legacy|node|express|hono|fastify)(?![\w-])/,
      library: mcpLibrary,
      declarations: {},
    }),
  finishEdits: (project) => project.parsed.forEach(tidyBlankLines),
  conclude(project, { files, findings }) {
    // Advice belongs to the move itself. Once that is made, only what still fails is worth a report.
    const moved = !hasEntriesToMove(project) && callsToSdk(project, /^(serveStdio|createMcpHandler)$/).length > 0;
    const isNews = ({ file, severity, rule }: Finding): boolean =>
      !isTestFile(file) && (!moved || severity === 'blocker' || rule === removedApi.id);
    return { dependencies: dependencyChanges(project, files), findings: findings.filter(isNews) };
  },
});
