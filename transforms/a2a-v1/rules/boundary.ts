import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import picomatch from 'picomatch';
import { lineAt } from '../../kit/edits.js';
import { ownerOf } from '../../kit/js/project/packages.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { is, parentOf, stringOf } from '../../kit/js/syntax/nodes.js';
import { type Copy, copiesIn, specifierOf } from '../boundary/copies.js';
import { ENTRIES } from '../boundary/entries.js';
import { modulesOf } from '../boundary/modules.js';
import { offers } from '../boundary/names.js';
import { type Reference, referencesIn } from '../boundary/references.js';

/** Why a reference cannot be pointed at the boundary, if it has to be. */
function obstacleTo(reference: Reference): string | undefined {
  const { file, specifier, form, node, names } = reference;
  if (form === 'import' && !ENTRIES.has(specifier))
    return specifier.endsWith('package.json')
      ? undefined
      : 'This is not an entry point of the SDK, and 1.x has no such file';
  const missing =
    form === 'import' &&
    node &&
    typeof names !== 'string' &&
    names.find((name) => name !== 'default' && !offers(reference, name));
  if (missing) return `\`a2a-compat\` has no \`${missing}\``;
  if (form !== 'other' || !node || !ENTRIES.has(specifier)) return undefined;
  if (is(parentOf(node), 'TSModuleDeclaration')) return 'This declares types for 0.3 under the name of the SDK';
  const loaded = [
    ...file.find('ImportExpression').map(({ source }) => source),
    ...file.calls.flatMap(({ callee, arguments: given }) =>
      is(callee, 'Identifier') && callee.name === 'require' ? given : [],
    ),
  ];
  return loaded.some((source) => stringOf(source) === undefined)
    ? 'This file loads a module by a computed name, which may be this one, and would get 1.x'
    : undefined;
}

/** A package or an image that lists its files one by one would be shipped without the new folder. */
function shipFolder(context: RuleContext, { folder, model }: Copy): void {
  const { project, path, typed } = model;
  const owner = ownerOf(project, path);
  if (!owner) return;
  const [own, added] = [path, `${folder}/index.js`].map((file) => posix.relative(owner.dir, file));
  const message = `This ships \`${own}\`, which now imports from \`${posix.dirname(added ?? '')}\`. Add that folder.`;
  const leavesOut = (patterns: readonly string[]): boolean => {
    const ships = picomatch(
      patterns
        .map((pattern) => posix.normalize(pattern).replace(/^\/|\/$/g, '') || '.')
        .flatMap((pattern) => (pattern === '.' ? '**' : [pattern, `${pattern}/**`])),
    );
    return ships(own ?? '') && !ships(added?.replace(/\.js$/, posix.extname(path)) ?? '');
  };
  const manifest = project.tree.read(owner.manifest) ?? '';
  const { files }: { files?: unknown } = parse(manifest) ?? {};
  if (!typed && Array.isArray(files) && leavesOut(files.map(String).filter((name) => !name.startsWith('!')))) {
    const list = /"files"\s*:\s*\[(\s*)/.exec(manifest);
    const at = (list?.index ?? 0) + (list?.[0].length ?? 0);
    context.editText(
      owner.manifest,
      { start: at, end: at },
      `${JSON.stringify(posix.relative(owner.dir, folder))},${list?.[1] || ' '}`,
    );
  }
  const dockerfile = posix.join(owner.dir, 'Dockerfile');
  const text = project.tree.read(dockerfile) ?? '';
  const copies = [...text.matchAll(/^(?:COPY|ADD)\s+(?!--from)(.+)\s+\S+\s*$/gim)];
  if (copies[0] && leavesOut(copies.flatMap(([, sources = '']) => sources.trim().split(/\s+/))))
    context.report({ path: dockerfile, line: lineAt(text, copies[0].index) }, 'blocker', message);
}

export const boundary = defineRule({
  id: 'a2a-v1/boundary',
  title: 'Imports go through `a2a-compat`',
  why: '1.x changes the shape of every value, and how tasks run. A folder of modules gives your code the 0.3 names, values and behaviour on top of 1.x, and converts for peers on protocol 1.0. It holds only what the package uses.',
  before: "import { DefaultRequestHandler } from '@a2a-js/sdk/server';",
  after: "import { DefaultRequestHandler } from './a2a-compat/server.js';",
  runOnProject(project, context) {
    for (const copy of copiesIn(project).all) {
      for (const reference of copy.imports)
        context.edit(reference.file.at(reference.span), specifierOf(copy, reference));
      for (const [path, text] of modulesOf(copy)) project.added.set(path, text);
      shipFolder(context, copy);
    }
  },
  run(file, context) {
    for (const reference of referencesIn(file)) {
      const obstacle = obstacleTo(reference);
      if (obstacle)
        context.report(
          file.at(reference.span),
          'blocker',
          `${obstacle}. Take what it needs from the \`a2a-compat\` folder, or add it there.`,
        );
    }
  },
});
