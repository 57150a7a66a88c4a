import { lineAt } from '../../kit/edits.js';
import { defineRule } from '../../kit/js/rule.js';
import { V1 } from '../../mcp/targets.js';
import { type Leftover, leftoversOf, stillOnV1 } from '../imports/leftovers.js';
import { moduleMock } from './module-mock.js';

/** A dependency, an override or a catalog entry, which the manifest's own changes deal with. */
const DECLARATION = /^@modelcontextprotocol\/sdk(@[^'"]*)?['"]\s*:\s*(?!\s|['"](<rootDir>|\.))/;

function isDeclaration({ path, text }: Leftover, offset: number): boolean {
  if (!/(^|\/)(package\.json|pnpm-workspace\.yaml)$/.test(path)) return false;
  const isKey = DECLARATION.test(text.slice(offset, offset + 200)) && /['">]/.test(text.charAt(offset - 1));
  return isKey || text.startsWith('npm:', offset - 4);
}

export const staleReference = defineRule({
  id: 'mcp-v2/stale-reference',
  title: 'The old package name outside imports',
  why: 'Bundler externals, test mappers, scripts and patches name the package as text. The v2 packages have other names, and their `dist` folders are flat and hashed, so no deep path carries over.',
  before: "external: ['@modelcontextprotocol/sdk']",
  after: "external: ['@modelcontextprotocol/server']",
  runOnResult(project, result, context) {
    const keepingV1 = new Set(stillOnV1(project, result).map((path) => project.packagesAbove(path)[0]));
    for (const leftover of leftoversOf(project)(result)) {
      const { path, text, imports, mentions } = leftover;
      const named = mentions.find((offset) => !isDeclaration(leftover, offset));
      const mocked = result.findings.some(({ file, rule }) => file === path && rule === moduleMock.id);
      if (named === undefined || imports.length > 0 || mocked || keepingV1.has(project.packagesAbove(path)[0]))
        continue;
      const message = `This names \`${V1}\`, which is no longer installed. Name the v2 packages that the code now imports; paths under \`dist\` do not carry over.`;
      context.report({ path, line: lineAt(text, named) }, 'check', message);
    }
  },
});
