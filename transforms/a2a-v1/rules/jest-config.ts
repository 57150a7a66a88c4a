import { posix } from 'node:path';
import { findNodeAtLocation, type Node as JsonNode, parseTree } from 'jsonc-parser';
import { declarerOf } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { appendItems, objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { closest, is, keyOf, parentOf, valueAt } from '../../kit/js/syntax/nodes.js';
import { isTestFile, type Package } from '../../kit/migration.js';
import { ENTRIES, isType } from '../boundary/entries.js';
import { type Reference, referencesIn } from '../boundary/references.js';
import { ERRORS, SDK } from '../targets.js';

const JEST_CONFIG = /^jest([.-][\w-]+)?\.(config\.(json|[cm]?[jt]s)|json)$/;
const JEST_KEY =
  /^(moduleNameMapper|preset|transform|roots|test[A-Z]\w+|setupFiles\w*|collectCoverage\w*|moduleFileExtensions)$/;
const JOSE = '^jose$';

/** Whether an import is still there when the code runs. */
function loadsSdk({ file, node, names, specifier, form }: Reference): boolean {
  const statement = node && parentOf(node);
  if (!statement || form !== 'import' || /^(import|export) type\b/.test(file.textOf(statement))) return false;
  const entry = ENTRIES.get(specifier);
  return typeof names === 'string' || !entry || names.some((name) => !isType(file.project, entry, name));
}

/** The files that load the SDK once migrated. Helpers and enums make rewritten code do so. */
const loadersOfSdk = (project: Project): string[] =>
  project.moving
    .filter((file) => referencesIn(file).some(loadsSdk) || (project.plan !== 'boundary' && file.edits.size > 0))
    .map(({ path }) => path);

/** An older `jose` that the package already has loads as CommonJS. Otherwise any module will do: the SDK only signs cards with it. */
function standInFor(project: Project, member: Package, rootDir: string): string {
  const own = project.dependencyOf(member.manifest, 'jose')?.version ?? '';
  const lock = project.tree.read(posix.join(member.dir, 'package-lock.json')) ?? '';
  const hasOlder = /^[1-5]\./.test(own) || /"node_modules\/jose": \{\s*"version": "[1-5]\./.test(lock);
  return hasOlder ? `<rootDir>/${posix.relative(rootDir, posix.join(member.dir, 'node_modules/jose'))}` : ERRORS;
}

function mapInJson(context: RuleContext, path: string, text: string, config: JsonNode, target: string): void {
  const mapper = findNodeAtLocation(config, ['moduleNameMapper']);
  const holder = mapper ?? config;
  const [gap = ''] = /^\s*/.exec(text.slice(holder.offset + 1)) ?? [];
  const step = /\n([ \t]+)/.exec(text)?.[1] ?? '';
  const entry = `"${JOSE}": ${JSON.stringify(target)}`;
  const added = mapper ? entry : `"moduleNameMapper": {${gap && gap + step}${entry}${gap}}`;
  const at = holder.offset + 1;
  context.editText(path, { start: at, end: at }, `${gap}${added}${holder.children?.length ? ',' : ''}`);
}

/** Adds the mapping to a config, and says whether it could. */
function addMapping(context: RuleContext, project: Project, member: Package, path: string): boolean {
  const text = project.tree.read(path) ?? '';
  const rootDir = posix.join(posix.dirname(path), /rootDir["']?\s*:\s*["']([^"']+)/.exec(text)?.[1] ?? '');
  const target = standInFor(project, member, rootDir);
  if (path.endsWith('.json')) {
    const root = parseTree(text);
    const config = path.endsWith('package.json') ? root && findNodeAtLocation(root, ['jest']) : root;
    if (config?.type === 'object') mapInJson(context, path, text, config, target);
    return config?.type === 'object';
  }
  const file = project.file(path);
  const isConfig = (node: Parameters<typeof keyOf>[0]): boolean =>
    is(node, 'ObjectExpression') && node.properties.some((item) => JEST_KEY.test(keyOf(item) ?? ''));
  const configs = file?.find('ObjectExpression').filter((node) => isConfig(node) && !valueAt(node, 'projects')) ?? [];
  for (const config of configs.filter(
    (node) => !configs.some((outer) => outer === closest(node, 'ObjectExpression') && outer !== node),
  )) {
    if (!file) continue;
    const entry = `${file.quote(JOSE)}: ${file.quote(target)}`;
    const mapper = valueAt(config, 'moduleNameMapper');
    if (is(mapper, 'ObjectExpression')) appendItems(context, mapper, entry);
    else if (mapper) context.edit(mapper, objectCode(file, [['...', mapper], entry]));
    else appendItems(context, config, ['moduleNameMapper: ', objectCode(file, [entry])]);
  }
  return configs.length > 0;
}

export const jestConfig = defineRule({
  id: 'a2a-v1/jest-config',
  title: 'Jest gets a stand-in for `jose`',
  why: "The SDK's CommonJS build requires `jose`, which is only an ES module. Node loads that from 20.19, but Jest has a loader of its own, and every test file that reaches the SDK would fail. The SDK uses it only to sign and verify cards, which 0.3 could not do.",
  before: "module.exports = { testEnvironment: 'node' };",
  after: `module.exports = { testEnvironment: 'node', moduleNameMapper: { '^jose$': '${SDK}/errors' } };`,
  runOnProject(project, context) {
    const { tree, graph } = project;
    const tests = [...graph.withImporters(loadersOfSdk(project))].filter(isTestFile);
    const configs = tree.paths.filter(
      (path) =>
        JEST_CONFIG.test(posix.basename(path)) ||
        (path.endsWith('package.json') && /"jest"\s*:\s*\{/.test(tree.read(path) ?? '')),
    );
    const done = new Set<string>();
    for (const test of tests) {
      const member = declarerOf(project, test, 'jest');
      if (!member) continue;
      const above = configs.filter((path) =>
        `./${test}`.startsWith(`./${path.slice(0, -posix.basename(path).length)}`),
      );
      const depth = Math.max(...above.map((path) => path.split('/').length));
      const nearest = above.filter((path) => path.split('/').length === depth);
      const settings = [member.manifest, project.packagesAbove(test)[0]?.manifest ?? '', ...nearest]
        .map((path) => tree.read(path))
        .join();
      const key = nearest.join() || member.manifest;
      if (done.has(key) || /experimental-vm-modules|(\^|\(\?!.*)jose\b/.test(settings)) continue;
      done.add(key);
      if (nearest.filter((path) => addMapping(context, project, member, path)).length > 0) continue;
      if (nearest.length === 0) {
        project.added.set(
          posix.join(member.dir, 'jest.config.json'),
          `${JSON.stringify({ moduleNameMapper: { [JOSE]: standInFor(project, member, member.dir) } }, null, 2)}\n`,
        );
        continue;
      }
      context.report(
        { path: nearest[0] ?? member.manifest, line: 1 },
        'blocker',
        `The SDK now requires \`jose\`, an ES module that Jest cannot load as CommonJS. Map \`${JOSE}\` to \`${ERRORS}\` in \`moduleNameMapper\`: the SDK uses it only to sign and verify cards.`,
      );
    }
  },
});
