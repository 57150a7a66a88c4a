import { startOf } from '../../kit/edits.js';
import { isComponent } from '../../kit/js/project/components.js';
import { importsFrom } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { scriptsIn } from '../../kit/js/project/scripts.js';
import { moduleUsesOf } from '../../kit/js/rewrite/imports/statements.js';
import { perProject, SourceFile } from '../../kit/js/syntax/source-file.js';
import { lazily } from '../../kit/lazily.js';
import type { Result } from '../../kit/rule.js';
import { EXT_APPS_SPECIFIER, V1_SPECIFIER } from '../../mcp/targets.js';
import { frameworkUses, keepsV1 } from '../frameworks/uses.js';

// What still names v1 once every rule has run. Nothing may do so in silence.

const CONFIG = /(\.(jsonc?|json5|ya?ml|toml|sh|ps1|patch|nix)|(^|\/)(Dockerfile[\w.-]*|Makefile|\.\w+rc))$/;
const LOCKFILE = /(lock|shrinkwrap)[\w.-]*$/i;
const MENTION = /@modelcontextprotocol(\\*\/|\+)sdk(?![\w-])/g;

export interface Leftover {
  readonly path: string;
  /** As migrated. */
  readonly text: string;
  /** The offsets of its imports of v1. */
  readonly imports: readonly number[];
  /** The offsets of the old name outside comments. */
  readonly mentions: readonly number[];
  /** A build is made again from its source, so it does not keep v1 installed. */
  readonly isBuilt: boolean;
}

export const leftoversOf = perProject((project) =>
  lazily(({ files }: Result): Leftover[] =>
    project.tree.paths.flatMap((path) => leftoverIn(project, path, files) ?? []),
  ),
);

function leftoverIn(project: Project, path: string, changed: Result['files']): Leftover | undefined {
  const isConfig = CONFIG.test(path) && !LOCKFILE.test(path);
  if (!project.mentioning.has(path) && !isComponent(path) && !isConfig) return undefined;
  const text = changed.get(path) ?? project.tree.read(path) ?? '';
  const mentions = [...text.matchAll(MENTION)].map(({ index }) => index);
  if (mentions.length === 0) return undefined;

  const isBuilt = /^(generated|minified)$/.test(project.tree.locked(path) ?? '');
  if (!scriptsIn(project.tree).has(path) || !project.file(path))
    return { path, text, isBuilt, mentions, imports: isConfig ? [] : mentions.slice(0, 1) };
  const file = new SourceFile(project, path, text);
  const isCode = (offset: number): boolean =>
    !file.comments.some(({ start = 0, end = 0 }) => start <= offset && offset < end);
  return { path, text, isBuilt, mentions: mentions.filter(isCode), imports: importOffsets(file) };
}

function importOffsets(file: SourceFile): number[] {
  const uses = moduleUsesOf(file).filter(({ specifier }) => V1_SPECIFIER.test(specifier));
  const typed = file.comments.filter(
    ({ value }) => /(import\(|@import[^@]*from\s*)['"]@modelcontextprotocol\/sdk/.test(value) && !file.typed,
  );
  return [...uses.map(({ source }) => source), ...typed].map(startOf);
}

/** The files, manifests among them, that still need v1 installed. */
export function stillOnV1(project: Project, result: Result): string[] {
  const bound = frameworkUses(project).filter((use) => keepsV1(project, use));
  // ext-apps 1.x needs v1 beside it.
  const usesApps = (path: string): boolean => importsFrom(project, path, EXT_APPS_SPECIFIER);
  const importing = leftoversOf(project)(result).filter(({ imports, isBuilt }) => imports.length > 0 && !isBuilt);
  return [
    ...bound.map(({ member }) => member.manifest),
    ...[...project.held].filter(usesApps),
    ...importing.map(({ path }) => path),
  ];
}
