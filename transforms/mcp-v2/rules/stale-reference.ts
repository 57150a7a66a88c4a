import { lineAt } from '../../kit/edits.js';
import { defineRule } from '../../kit/js/rule.js';
import type { Reporter } from '../../kit/rule.js';
import { V1 } from '../../mcp/targets.js';
import { type Leftover, leftoversOf, stillOnV1 } from '../imports/leftovers.js';
import { type Mention, mentionAt } from '../references/mentions.js';
import { rewriteOf } from '../references/rewrites.js';
import { successorsAt } from '../references/successors.js';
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
  why: 'Bundler externals, test mappers, scripts and Dockerfiles name the package as text. They get the names of the v2 packages that the code now imports, and aliases into the old `dist` folder go. Patches and other paths into that folder do not carry over.',
  before: "external: ['@modelcontextprotocol/sdk']",
  after: "external: ['@modelcontextprotocol/server']",
  runOnResult(project, result, context) {
    const keepingV1 = new Set(stillOnV1(project, result).map((path) => project.packagesAbove(path)[0]));
    for (const leftover of leftoversOf(project)(result)) {
      const { path, text, imports, mentions } = leftover;
      const named = mentions.filter((offset) => !isDeclaration(leftover, offset));
      const mocked = result.findings.some(({ file, rule }) => file === path && rule === moduleMock.id);
      if (named.length === 0 || imports.length > 0 || mocked) continue;

      const keepsV1 = keepingV1.has(project.packagesAbove(path)[0]);
      const setting = { successors: successorsAt(project, result, path), keepsV1, written: new Set<string>() };
      const editable = !project.tree.locked(path) && !project.held.has(path) && !path.endsWith('.patch');
      const left: { mention: Mention; line: number }[] = [];
      let [done, gained] = [0, 0];
      for (const mention of named.map((offset) => mentionAt(path, text, offset))) {
        if (mention.start < done) continue;
        const rewrite = editable ? rewriteOf(mention, setting) : undefined;
        if (rewrite) {
          context.editText(path, rewrite, rewrite.text);
          gained += rewrite.text.split('\n').length - text.slice(rewrite.start, rewrite.end).split('\n').length;
          done = rewrite.end;
        } else if (!keepsV1 && !isProse(mention)) left.push({ mention, line: lineAt(text, mention.start) + gained });
      }
      if (left[0]) report(context, left[0].mention, left[0].line);
    }
  },
});

const SCAFFOLDER = /(^|\/)(scripts|tools|generators)\/(create|new|scaffold|add)[\w-]*\.[cm]?[jt]s$/;

/** A comment, a description, or a sentence in a JSON file that is no manifest. */
const isProse = ({ path, before }: Mention): boolean =>
  /^\s*(#|"description"\s*:)/.test(before) ||
  (/(?<!(^|\/)package)\.json$/.test(path) && /(\b[a-z]+[,:]? ){5}['`]?$/i.test(before));

function report(context: Reporter, { path, before, after }: Mention, line: number): void {
  const at = { path, line };
  if (path.endsWith('.patch') || `${before}${after}`.includes('.patch'))
    context.report(
      at,
      'blocker',
      `This patches \`${V1}\`, which is no longer installed. Remove the patch, and make it again for v2 if the fault is still there.`,
    );
  else if (SCAFFOLDER.test(path) && /^[^'"]*\bimport\b.*\bfrom ['"]$|^\} from ['"]$/.test(before))
    context.report(
      at,
      'info',
      `This script writes code that imports \`${V1}\`. Nothing that is there depends on it, but bring the text up to date before you next run it.`,
    );
  else
    context.report(
      at,
      'check',
      `This names \`${V1}\`, which is no longer installed. Name the v2 packages that the code now imports; paths under \`dist\` do not carry over.`,
    );
}
