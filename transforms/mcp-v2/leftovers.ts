import { componentsAtRisk, isComponent } from '../kit/components.js';
import { lineAt, startOf } from '../kit/edits.js';
import { moduleUsesOf } from '../kit/imports/statements.js';
import type { Finding } from '../kit/migration.js';
import { isScript } from '../kit/parse.js';
import type { Project } from '../kit/project.js';
import { defineRule } from '../kit/rule.js';
import { SourceFile } from '../kit/source-file.js';
import { EXT_APPS, V1 } from '../mcp/targets.js';
import { V1_SPECIFIER } from './routing.js';

// What still names v1 once every rule has run. Nothing may do so in silence.

export const unmigrated = defineRule({
  id: 'mcp-v2/unmigrated',
  title: 'Code that still uses v1',
  why: 'No rule could move this use, or the file cannot be edited: it is a component, generated, minified or not UTF-8. v1 stays installed while any source imports it.',
  before: "<script>\n  import { Client } from '@modelcontextprotocol/sdk/client/index.js';\n</script>",
  after: "<script>\n  import { Client } from '@modelcontextprotocol/client';\n</script>",
});

export const staleReference = defineRule({
  id: 'mcp-v2/stale-reference',
  title: 'The old package name outside imports',
  why: 'Bundler externals, test mappers, scripts and patches name the package as text. The v2 packages have other names, and their `dist` folders are flat and hashed, so no deep path carries over.',
  before: "external: ['@modelcontextprotocol/sdk']",
  after: "external: ['@modelcontextprotocol/server']",
});

/** What v2 changed, in words that a component would hardly have for another reason. */
const MARKS =
  /\.(callTool|set(Request|Notification)Handler|finishAuth)\(|\b(McpError|StreamableHTTPError|[A-Z]\w+ResultSchema)\b|-3200[01]\b|MCP error/;
const CONFIG = /(\.(jsonc?|json5|ya?ml|toml|sh|ps1|patch|nix)|(^|\/)(Dockerfile[\w.-]*|Makefile|\.\w+rc))$/;
const LOCKFILE = /(lock|shrinkwrap)[\w.-]*$/i;
const MENTION = /@modelcontextprotocol(\\*\/|\+)sdk(?![\w-])/g;
/** A dependency, an override or a catalog entry, which the manifest's own changes deal with. */
const DECLARATION = /^@modelcontextprotocol\/sdk(@[^'"]*)?['"]\s*:\s*(?!\s|['"](<rootDir>|\.))/;

export interface Leftovers {
  readonly findings: Finding[];
  readonly stillOnV1: string[];
}

export function leftovers(
  project: Project,
  changed: ReadonlyMap<string, string>,
  known: readonly Finding[],
): Leftovers {
  const findings = componentsAtRisk(project, V1, MARKS, unmigrated.id);
  const stillOnV1 = known
    .filter(({ rule }) => rule === 'mcp-v2/v1-boundary')
    .map(({ file }) => file)
    .filter((file) => file.endsWith('package.json'));
  // ext-apps 1.x needs v1 beside it.
  const usesApps = (path: string): boolean =>
    project.graph.specifiersOf(path).some((name) => name.startsWith(EXT_APPS));
  stillOnV1.push(...[...project.held].filter(usesApps));
  const stale: Finding[] = [];
  for (const file of project.tree.paths) {
    const source = isScript(file) || isComponent(file);
    if (!source && (!CONFIG.test(file) || LOCKFILE.test(file))) continue;
    if (isScript(file) && !project.mentioning.has(file)) continue;
    const text = changed.get(file) ?? project.tree.read(file) ?? '';
    const mentions = [...text.matchAll(MENTION)].map(({ index }) => index);
    if (mentions.length === 0) continue;

    const locked = project.tree.locked(file);
    const parsed = isScript(file) && project.file(file) ? new SourceFile(project, file, text) : undefined;
    const imports = parsed ? importOffsets(parsed) : source ? mentions.slice(0, 1) : [];
    // A build is made again from its source, so it does not keep v1 installed.
    const built = locked === 'generated' || locked === 'minified';
    if (imports.length > 0 && !built) stillOnV1.push(file);
    const explained =
      project.held.has(file) ||
      known.some((found) => found.file === file && found.severity === 'blocker' && EXPLAINS.test(found.rule));
    for (const offset of explained ? [] : imports) {
      const message = built
        ? `This ${locked} file holds v1 and was not edited. Build it again after the migration.`
        : `This still imports v1${locked ? `, and the file was not edited (${locked})` : ''}. Move it to the v2 packages, then remove \`${V1}\`.`;
      findings.push({
        rule: unmigrated.id,
        severity: built ? 'check' : 'blocker',
        file,
        line: lineAt(text, offset),
        message,
      });
    }

    const inComment = (offset: number): boolean =>
      parsed?.comments.some(({ start = 0, end = 0 }) => start <= offset && offset < end) ?? false;
    const isDeclaration = (offset: number): boolean =>
      isManifest(file) &&
      ((DECLARATION.test(text.slice(offset, offset + 200)) && /['">]/.test(text.charAt(offset - 1))) ||
        text.startsWith('npm:', offset - 4));
    const named = mentions.find((offset) => !inComment(offset) && !isDeclaration(offset));
    const line = named === undefined ? undefined : lineAt(text, named);
    const mocked = known.some((found) => found.file === file && found.rule === 'mcp-v2/module-mock');
    if (line && imports.length === 0 && !mocked) {
      const message = `This names \`${V1}\`, which is no longer installed. Name the v2 packages that the code now imports; paths under \`dist\` do not carry over.`;
      stale.push({ rule: staleReference.id, severity: 'check', file, line, message });
    }
  }
  const keeps = (file: string): boolean =>
    stillOnV1.some((path) => project.packagesAbove(path)[0] === project.packagesAbove(file)[0]);
  return { findings: [...findings, ...stale.filter(({ file }) => !keeps(file))], stillOnV1 };
}

/** The rules whose blockers already say why an import stayed. */
const EXPLAINS = /\/(removed-export|namespace-import|unreadable-file|module-mock)$/;

const isManifest = (path: string): boolean => /(^|\/)(package\.json|pnpm-workspace\.yaml)$/.test(path);

function importOffsets(file: SourceFile): number[] {
  const uses = moduleUsesOf(file).filter(({ specifier }) => V1_SPECIFIER.test(specifier));
  const typed = file.comments.filter(
    ({ value }) => /(import\(|@import[^@]*from\s*)['"]@modelcontextprotocol\/sdk/.test(value) && !file.typed,
  );
  return [...uses.map(({ source }) => source), ...typed].map(startOf);
}
