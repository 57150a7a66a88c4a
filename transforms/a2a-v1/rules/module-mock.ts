import { defineRule } from '../../kit/js/rule.js';
import { is, parentOf } from '../../kit/js/syntax/nodes.js';
import { isTestFile } from '../../kit/migration.js';
import { copiesIn, specifierOf } from '../boundary/copies.js';
import { type Reference, referencesIn } from '../boundary/references.js';

/** A module's name as a key, as proxyquire, esmock and a test runner's aliases take it. Versions and paths to the SDK itself are no stand-ins. */
function isStandIn({ file, node, form }: Reference): boolean {
  const property = node && parentOf(node);
  if (form !== 'other' || !is(property, 'ObjectProperty') || property.key !== node) return false;
  const isForTests = isTestFile(file.path) || /(^|\/)(jest|vitest)\.[\w.]*$/.test(file.path);
  return isForTests && !/^['"`][\^~\d]|node_modules/.test(file.textOf(property.value));
}

const BY_HAND =
  'The code under test now imports from `a2a-compat`, so this no longer replaces what it uses. Have it replace that module.';

export const moduleMock = defineRule({
  id: 'a2a-v1/module-mock',
  title: 'Mocks of the SDK move with the imports',
  why: 'A mock replaces a module by its path. The code under test now imports the 0.3 names from `a2a-compat`, so the mock has to replace that.',
  before: "vi.mock('@a2a-js/sdk/client', () => ({ A2AClient: FakeClient }));",
  after: "vi.mock('../src/a2a-compat/client.js', () => ({ A2AClient: FakeClient }));",
  runOnProject(project, context) {
    const manual = project.tree.paths.filter((path) => path.includes('__mocks__/@a2a-js/'));
    if (copiesIn(project).all.length > 0)
      for (const path of manual) context.report({ path, line: 1 }, 'blocker', BY_HAND);
  },
  run(file, context) {
    for (const reference of referencesIn(file)) {
      const place = file.at(reference.span);
      if (isStandIn(reference)) context.report(place, 'blocker', BY_HAND);
      if (reference.form !== 'mock') continue;
      // A mock of a module that no file imports is there for a dependency.
      const [copy, other] = copiesIn(file.project)
        .meantBy(reference)
        .filter(({ imports }) => imports.some(({ specifier }) => specifier === reference.specifier));
      if (copy) context.edit(place, specifierOf(copy, reference));
      if (other)
        context.report(
          place,
          'check',
          `This test may also run code that imports from \`${other.folder}\`. If so, mock that too.`,
        );
    }
  },
});
