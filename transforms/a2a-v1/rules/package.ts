import { posix } from 'node:path';
import { moduleUsesOf } from '../../kit/imports/statements.js';
import { nodeVersionsBelow } from '../../kit/node-version.js';
import { declarerOf, isTestFile, manifestLine, ownerOf } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import type { SourceFile } from '../../kit/source-file.js';
import { outdatedIn } from '../dependencies.js';
import { isModulePackage } from '../settings.js';
import { LOWEST_NODE, SDK } from '../targets.js';

/** The releases that can `require` an ES module, as the SDK's CommonJS build does. */
const REQUIRES_MODULES = '^20.19 || >=22.12';

export const nodeVersion = defineRule({
  id: 'a2a-v1/node-version',
  title: '1.x needs Node 20',
  why: '0.3 ran on Node 18. From CommonJS, 1.x needs 20.19, the first that can `require` an ES module. `engines` is raised; images, version files and CI are yours to change.',
  before: 'FROM node:18',
  after: 'FROM node:20',
  runOnProject(project) {
    for (const { path, line, major } of nodeVersionsBelow(
      project,
      LOWEST_NODE,
      outdatedIn(project).map(({ dir }) => dir),
    )) {
      const requires = project.files.some(
        (file) => ownerOf(project, file.path)?.manifest === path && !isModulePackage(file),
      );
      const range = requires ? REQUIRES_MODULES : `>=${LOWEST_NODE}`;
      if (path.endsWith('package.json'))
        project.dependencyChanges.push({ manifest: path, section: 'engines', name: 'node', range });
      else
        project.followUpAt(
          path,
          line,
          'check',
          `The A2A SDK now needs Node ${LOWEST_NODE} or later, and this names Node ${major}.`,
        );
    }
  },
});

export const peerRange = defineRule({
  id: 'a2a-v1/peer-range',
  title: 'The SDK is a peer dependency',
  why: "The package's users bring their own copy of the SDK, and 0.3 and 1.x values do not mix. They have to move with it.",
  before: '"peerDependencies": { "@a2a-js/sdk": "^0.3.10" }',
  after: '"peerDependencies": { "@a2a-js/sdk": "^1.3.0" }',
  runOnProject(project) {
    for (const member of outdatedIn(project)) {
      if (member.dependencies.some(({ name, section }) => name === SDK && section === 'peerDependencies'))
        project.followUpAt(
          member.manifest,
          manifestLine(project, member, SDK, 'peerDependencies'),
          'check',
          "This package's users now need SDK 1.x too. Release it as a breaking change.",
        );
    }
  },
});

const JEST_CONFIG = /^jest\.config\.(json|[cm]?[jt]s)$/;

export const jestConfig = defineRule({
  id: 'a2a-v1/jest-config',
  title: 'Jest cannot load 1.x as CommonJS',
  why: "The SDK's CommonJS build requires `jose`, which is only an ES module. Node loads that from 20.19, but Jest has a loader of its own, and every test file that reaches the SDK fails with `Cannot use import statement outside a module`.",
  before: "module.exports = { testEnvironment: 'node' };",
  after: "module.exports = { testEnvironment: 'node', moduleNameMapper: { '^jose$': '<rootDir>/test/empty.js' } };",
  runOnProject(project) {
    const users = project.parsed.filter((file) => !project.held.has(file.path) && loadsSdk(file));
    const tests = [...project.graph.withImporters(users.map(({ path }) => path))].filter(isTestFile);
    for (const member of new Set(tests.flatMap((path) => declarerOf(project, path, 'jest') ?? []))) {
      const configs = project.tree.paths.filter(
        (path) => path.startsWith(member.dir) && JEST_CONFIG.test(posix.basename(path)),
      );
      const settings = [member.manifest, ...configs].map((path) => project.tree.read(path)).join();
      if (/experimental-vm-modules|(\^|\(\?!.*)jose\b/.test(settings)) continue;
      const [config] = configs;
      project.followUpAt(
        config ?? member.manifest,
        config ? 1 : manifestLine(project, member, 'jest'),
        'blocker',
        'The SDK now requires `jose`, an ES module that Jest cannot load as CommonJS. If no test signs or verifies anything with it, map `^jose$` to an empty module in `moduleNameMapper`. Otherwise have Jest transform `jose` to CommonJS, or run it with `--experimental-vm-modules`.',
      );
    }
  },
});

/** Whether a file loads the SDK when it runs, once migrated. Helpers and enums make types-only code do so. */
const loadsSdk = (file: SourceFile): boolean =>
  file.edits.size > 0 || moduleUsesOf(file).some(({ specifier }) => specifier.startsWith(`${SDK}/`));
