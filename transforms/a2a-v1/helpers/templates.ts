import type { Project } from '../../kit/js/project/project.js';
import { readTemplate } from '../../kit/js/rewrite/templates.js';
import { perProject } from '../../kit/js/syntax/source-file.js';

const STEMS = ['a2a-helpers', 'a2a-client-helpers'];

/** The helpers that a piece of a template exports. */
const exportsOf = (source: string): string[] =>
  source.match(/(?<=^export (async )?(function\*?|type|interface) )\w+/gm) ?? [];

/** A template with the declarations of `without-compat.ts` for its own. */
function withoutCompat(source: string): string {
  const replacements = readTemplate('a2a-v1', 'without-compat').trimEnd().split('\n\n');
  const replaced = (declaration: string): string =>
    replacements.find((other) => exportsOf(other).some((name) => exportsOf(declaration).includes(name))) ?? declaration;
  return source.split('\n\n').map(replaced).join('\n\n');
}

interface Template {
  /** The module's file name, without an extension. */
  readonly stem: string;
  readonly source: string;
  readonly exports: readonly string[];
}

export const readTemplates = (compat: boolean): Template[] =>
  STEMS.map((stem) => {
    const source = readTemplate('a2a-v1', stem);
    return { stem, source: compat ? source : withoutCompat(source), exports: exportsOf(source) };
  });

const templatesIn = perProject((project) => readTemplates(Boolean(project.settings.a2aLegacyCompat)));

export const templateExporting = (project: Project, name: string): Template | undefined =>
  templatesIn(project).find(({ exports }) => exports.includes(name));
