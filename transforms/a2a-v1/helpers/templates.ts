import type { Project } from '../../kit/js/project/project.js';
import { readTemplate } from '../../kit/js/rewrite/templates.js';
import { perProject } from '../../kit/js/syntax/source-file.js';

const STEMS = ['a2a-helpers', 'a2a-client-helpers'];

/** The helpers that a template exports. */
const exportsOf = (source: string): string[] =>
  source.match(/(?<=^export (async )?(function\*?|type|interface) )\w+/gm) ?? [];

interface Template {
  /** The module's file name, without an extension. */
  readonly stem: string;
  readonly source: string;
  readonly exports: readonly string[];
}

export const readTemplates = (compat: boolean): Template[] =>
  STEMS.map((stem) => {
    const source = readTemplate('a2a-v1', stem);
    return { stem, source: compat ? source : source.replace("['1.0', '0.3']", "['1.0']"), exports: exportsOf(source) };
  });

const templatesIn = perProject((project) => readTemplates(Boolean(project.settings.a2aLegacyCompat)));

export const templateExporting = (project: Project, name: string): Template | undefined =>
  templatesIn(project).find(({ exports }) => exports.includes(name));
