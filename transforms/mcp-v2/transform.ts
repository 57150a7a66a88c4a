import type { MigrationInput, Transform } from '../kit/migration.js';
import { isTestFile } from '../kit/packages.js';
import { Project } from '../kit/project.js';
import { applyEdits, reviewWith, runRules, tidyFindings } from '../kit/rule.js';
import { mcpLibrary } from '../mcp/library.js';
import { SCOPE, V1 } from '../mcp/targets.js';
import { dependencyChanges } from './dependencies.js';
import { leftovers, staleReference, unmigrated } from './leftovers.js';
import { lastingRules, rules, unreadable } from './rules/index.js';
import { mcpWire } from './wire.js';
import { WORDS } from './words.js';

function open(input: MigrationInput): Project {
  return new Project(input, {
    mentions: /@modelcontextprotocol\W+(sdk|client|server|node|express|ext-apps)(?![\w-])/,
    words: WORDS,
    libraries: [mcpLibrary],
    declarations: {
      [V1]: 'mcp-sdk-v1',
      [`${SCOPE}server`]: `${SCOPE}server`,
      zod: 'zod',
      'zod-to-json-schema': 'zod-to-json-schema',
    },
  });
}

const NEXT_STEP =
  'The v2 packages alone leave a server on the 2025 protocol. To add 2026-07-28 afterwards, comment `/sdkshift adopt-2026` or run `sdkshift migrate --only mcp-2026`.';

const everyRule = [...new Set([...rules, ...lastingRules, unmigrated, staleReference])];

export const transform: Transform = {
  rules: everyRule,
  wire: mcpWire,

  async migrate(input) {
    const project = open(input);
    runRules(project, rules);
    const { files, rewrites, findings } = applyEdits(project, unreadable);
    const found = [...findings, ...project.findings];
    const left = leftovers(project, files, found);
    return {
      files,
      rewrites,
      notes: [...files].some(([path, text]) => !isTestFile(path) && mcpWire.startsServer.test(text)) ? [NEXT_STEP] : [],
      dependencies: dependencyChanges(project, files, left.stillOnV1),
      findings: tidyFindings([...found, ...left.findings], everyRule),
    };
  },

  async review(input) {
    return reviewWith(open(input), lastingRules);
  },
};
