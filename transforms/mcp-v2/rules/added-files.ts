import { posix } from 'node:path';
import { lineAt } from '../../kit/edits.js';
import { specifiersIn } from '../../kit/js/project/module-graph.js';
import type { Project } from '../../kit/js/project/project.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { append } from '../../kit/js/syntax/nodes.js';
import { isScript } from '../../kit/js/syntax/parse.js';
import { lazily } from '../../kit/lazily.js';
import { isTestFile } from '../../kit/migration.js';
import type { Result } from '../../kit/rule.js';

type Context = Pick<RuleContext, 'report' | 'editText'>;

export const addedFiles = defineRule({
  id: 'mcp-v2/added-files',
  title: 'An added module ships with the file that imports it',
  why: 'Where `files` in package.json or `COPY` in a Dockerfile names sources one by one, a module that the migration adds has to be named too.',
  before: '"files": ["index.js"]',
  after: '"files": ["index.js", "shared-connections.js"]',
  runOnResult(project, result, context) {
    for (const added of [...project.added.keys()].filter((path) => isScript(path) && !isTestFile(path))) {
      const importers = importersByStem(result).get(stemOf(added)) ?? [];
      publish(context, project, added, importers);
      for (const path of project.tree.paths.filter((other) => /(^|\/)Dockerfile[\w.-]*$/.test(other)))
        if (!project.tree.locked(path)) copy(context, path, project.tree.read(path) ?? '', added, importers);
    }
  },
});

const stemOf = (path: string): string => path.replace(/\.[cm]?[jt]sx?$/, '');

const importersByStem = lazily(({ files }: Result) => {
  const importers = new Map<string, string[]>();
  for (const [path, text] of files) {
    const stems = specifiersIn(text).map((specifier) => stemOf(posix.join(posix.dirname(path), specifier)));
    for (const stem of new Set(stems)) append(importers, stem, path);
  }
  return importers;
});

function publish(context: Context, project: Project, added: string, importers: readonly string[]): void {
  const [owner] = project.packagesAbove(added);
  const list = owner && /"files"\s*:\s*\[[^\]]*/.exec(project.tree.read(owner.manifest) ?? '');
  if (!owner || !list) return;
  const inPackage = (path: string): string => posix.relative(owner.dir, path);
  const entries = [...list[0].matchAll(/([[,])(\s*)"([^"]+)"/g)];
  const entry = entries.find(([, , , name = '']) => importers.map(inPackage).includes(posix.join('.', name)));
  if (!entry) return;
  const end = list.index + entry.index + entry[0].length;
  context.editText(owner.manifest, { start: end, end }, `,${entry[2] || ' '}${JSON.stringify(inPackage(added))}`);
}

function copy(context: Context, path: string, text: string, added: string, importers: readonly string[]): void {
  for (const line of text.matchAll(/^[ \t]*(?:COPY|ADD)[ \t].*\S/gim)) {
    const words = [...line[0].matchAll(/\S+/g)];
    const target = words.pop();
    const isImporter = (word: string): boolean =>
      importers.some((importer) => [posix.join('.', word), posix.join(posix.dirname(path), word)].includes(importer));
    const source = words.find(([word]) => isImporter(word));
    if (!source || !target) continue;
    const sibling = source[0].replace(/[^/]*$/, posix.basename(added));
    const isBeside = [sibling, posix.join(posix.dirname(path), sibling)].some(
      (name) => posix.normalize(name) === added,
    );
    const end = line.index + source.index + source[0].length;
    if (isBeside && /[./]$/.test(target[0])) {
      // Docker takes several sources only for a target that ends in a slash.
      const lineEnd = line.index + line[0].length;
      context.editText(path, { start: end, end }, ` ${sibling}`);
      if (target[0].endsWith('.')) context.editText(path, { start: lineEnd, end: lineEnd }, '/');
    } else {
      const message = `\`${source[0]}\` now imports \`${added}\`. Copy that too, or the image will not start.`;
      context.report({ path, line: lineAt(text, line.index) }, 'blocker', message);
    }
  }
}
