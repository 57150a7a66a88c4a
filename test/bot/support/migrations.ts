// Small migrations under the real ids, so that tests of a pull request's life do not change with the rules.

import type { Migration } from '../../../transforms/kit/migration.js';
import { mcp2026 } from '../../../transforms/mcp-2026/index.js';
import { mcpV2 } from '../../../transforms/mcp-v2/index.js';

/**
 * Replaces `word` in every .js file and raises the dependency. A line with BLOCKER or CHECK gets that follow-up,
 * and one with STUCK stops the whole migration. A file with HAZARD is looked at also once it is migrated.
 */
function migration(id: string, name: string, versions: string, word: string, optIn = false): Migration {
  const rules = ['rename', 'blocker', 'check', 'stuck'].map((rule) => ({
    id: `${id}/${rule}`,
    title: rule,
    why: 'For tests.',
    before: '',
    after: '',
  }));
  const migrate = async ({ tree, packages }) => {
    const sources = tree.paths.filter((path) => path.endsWith('.js') && tree.read(path).includes(word));
    const looked = tree.paths.filter(
      (path) => sources.includes(path) || (word === 'oldMcp' && tree.read(path).includes('HAZARD')),
    );
    const findings = looked.flatMap((file) =>
      tree
        .read(file)
        .split('\n')
        .flatMap((text, index) => {
          const rule = /BLOCKER|CHECK|STUCK/.exec(text)?.[0].toLowerCase();
          const severity = rule === 'check' ? 'check' : 'blocker';
          return rule ? [{ rule: `${id}/${rule}`, severity, file, line: index + 1, message: `Mend the ${rule}.` }] : [];
        }),
    );
    if (findings.some(({ rule }) => rule.endsWith('stuck'))) {
      return { files: new Map(), dependencies: [], rewrites: new Map(), findings };
    }
    const outdated = optIn
      ? []
      : packages.filter(({ dependencies }) => dependencies.some((each) => each.name === name));
    return {
      files: new Map(sources.map((path) => [path, tree.read(path).replaceAll(word, word.replace('old', 'new'))])),
      dependencies: outdated.map(({ manifest }) => ({ manifest, section: 'dependencies', name, range: '^9.0.0' })),
      rewrites: new Map(sources.length > 0 ? [[`${id}/rename`, sources.length]] : []),
      findings,
      notes: sources.some((path) => tree.read(path).includes('SERVER')) ? [mcpV2.afterwards] : [],
    };
  };
  const load = async () => ({ rules, migrate });
  return { id, title: `to ${id}`, ecosystem: 'npm', detects: { name, versions }, target: 'v9', optIn, load };
}

const { command, protocols } = mcp2026;

export const migrations = [
  {
    ...migration('mcp-v2', '@modelcontextprotocol/sdk', '<2.0.0', 'oldMcp'),
    speaks: mcpV2.speaks,
    afterwards: mcpV2.afterwards,
  },
  migration('a2a-v1', '@a2a-js/sdk', '<1.0.0', 'oldA2a'),
  { ...migration('mcp-2026', '@modelcontextprotocol/server', '>=2.0.0', 'oldProtocol', true), command, protocols },
];
