import { posix } from 'node:path';
import { declarerOf, isTestFile, manifestLine } from '../../kit/js/project/packages.js';
import { moduleUsesOf } from '../../kit/js/rewrite/imports/statements.js';
import { defineRule } from '../../kit/js/rule.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { SDK } from '../targets.js';

const JEST_CONFIG = /^jest\.config\.(json|[cm]?[jt]s)$/;

/** Whether a file loads the SDK when it runs, once migrated. Helpers and enums make types-only code do so. */
const loadsSdk = (file: SourceFile): boolean =>
  file.edits.size > 0 || moduleUsesOf(file).some(({ specifier }) => specifier.startsWith(`${SDK}/`));

export const jestConfig = defineRule({
  id: 'a2a-v1/jest-config',
  title: 'Jest cannot load 1.x as CommonJS',
  why: "The SDK's CommonJS build requires `jose`, which is only an ES module. Node loads that from 20.19, but Jest has a loader of its own, and every test file that reaches the SDK fails with `Cannot use import statement outside a module`.",
  before: "module.exports = { testEnvironment: 'node' };",
  after: "module.exports = { testEnvironment: 'node', moduleNameMapper: { '^jose$': '<rootDir>/test/empty.js' } };",
  runOnProject(project, context) {
    const users = project.parsed.filter((file) => !project.held.has(file.path) && loadsSdk(file));
    const tests = [...project.graph.withImporters(users.map(({ path }) => path))].filter(isTestFile);
    for (const member of new Set(tests.flatMap((path) => declarerOf(project, path, 'jest') ?? []))) {
      const configs = project.tree.paths.filter(
        (path) => path.startsWith(member.dir) && JEST_CONFIG.test(posix.basename(path)),
      );
      const settings = [member.manifest, ...configs].map((path) => project.tree.read(path)).join();
      if (/experimental-vm-modules|(\^|\(\?!.*)jose\b/.test(settings)) continue;
      const [config] = configs;
      context.report(
        { path: config ?? member.manifest, line: config ? 1 : manifestLine(project, member, 'jest') },
        'blocker',
        'The SDK now requires `jose`, an ES module that Jest cannot load as CommonJS. If no test signs or verifies anything with it, map `^jose$` to an empty module in `moduleNameMapper`. Otherwise have Jest transform `jose` to CommonJS, or run it with `--experimental-vm-modules`.',
      );
    }
  },
});
