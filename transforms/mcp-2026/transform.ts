import type { Finding, Transform } from '../kit/migration.js';
import { isTestFile } from '../kit/packages.js';
import { Project } from '../kit/project.js';
import { applyEdits, runRules, tidyFindings } from '../kit/rule.js';
import { mcpLibrary } from '../mcp/library.js';
import { isPending } from './adoption.js';
import { tidyBlankLines } from './code/blank-lines.js';
import { dependencyChanges } from './dependencies.js';
import { modernCalls } from './entries.js';
import { rules, unreadable } from './rules/index.js';
import { removedApi } from './rules/removed-api.js';
import { wire } from './wire/probe.js';

/** A file that does not name the SDK is given to the rules only if it holds one of these. */
const WORDS =
  /connect\(|handleRequest|Transport|register[A-Z]|Handler\(|sessionId|mcpReq|mcp-|allow(ed)?-?Headers|elicitInput|createMessage|listRoots|\bping\b|\.request\(|notification|send[A-Z]|getClient|oninitialized|resultType|serverInfo/i;

export const transform: Transform = {
  rules,
  wire,

  async migrate(input) {
    const project = new Project(input, {
      mentions: /@modelcontextprotocol\/(client|server|server-legacy|node|express|hono|fastify)(?![\w-])/,
      words: WORDS,
      libraries: [mcpLibrary],
      declarations: {},
    });
    runRules(project, rules);
    for (const file of project.parsed) tidyBlankLines(file);
    const { files, rewrites, findings } = applyEdits(project, unreadable);
    // Advice belongs to the move itself. Once that is made, only what still fails is worth a report.
    const moved = !isPending(project) && modernCalls(project, /^(serveStdio|createMcpHandler)$/).length > 0;
    const isNews = ({ file, severity, rule }: Finding): boolean =>
      !isTestFile(file) && (!moved || severity === 'blocker' || rule === removedApi.id);
    return {
      files,
      rewrites,
      dependencies: dependencyChanges(project, files),
      findings: tidyFindings([...findings, ...project.findings].filter(isNews), rules),
    };
  },
};
