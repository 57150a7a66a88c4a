import { endOf } from '../../kit/edits.js';
import { readsOf } from '../../kit/js/analysis/bindings.js';
import { defineRule } from '../../kit/js/rule.js';
import { calleeName, is, isMember, keyOf, memberOn, type Node, parentOf, within } from '../../kit/js/syntax/nodes.js';
import { fileOf, propertiesNamed, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { expectShape } from '../doubles/expectations.js';
import { argumentAt, type Spy, spyOn } from '../doubles/spies.js';
import { isOnlyCounted } from '../doubles/spy-uses.js';
import { zodPlan } from '../zod/plan.js';
import type { SchemaSite } from '../zod/sites.js';
import { wrappingOf } from '../zod/wrapping.js';

const KEYS = [
  ['registerTool', 'inputSchema'],
  ['registerTool', 'outputSchema'],
  ['registerPrompt', 'argsSchema'],
] as const;

export const fakeConfig = defineRule({
  id: 'mcp-v2/fake-config',
  title: 'A test reads the fields of a registered schema',
  why: 'The tested code now registers `z.object(shape)`, so a spy finds the fields under `shape`.',
  before: "expect(config.inputSchema).toHaveProperty('city');",
  after: "expect(config.inputSchema?.shape).toHaveProperty('city');",
  run(file, context) {
    if (!isTestFile(file.path)) return;
    const { project } = file;
    for (const [method, key] of KEYS) {
      const spy = spyOn(file, method);
      if (spy.names.length === 0) continue;
      const reached = project.graph.withImports([file.path]);
      const sites = zodPlan(project).sites.filter(
        (site) => site.key === key && calleeName(site.call) === method && reached.has(fileOf(site.call).path),
      );
      if (!sites.some(isWrapped)) continue;

      const [reads, expected] = [schemaReads(file, spy, key), expectations(spy, key)];
      const provable = sites.every(isWrapped) && reads.every(isMember);
      const [first] = [...reads, ...expected];
      if (provable) {
        for (const read of reads) context.edit(file.at(endOf(read)), '?.shape');
        for (const value of expected) context.edit(value, expectShape(value));
      } else if (first) {
        const message = `Where the tested code passed a raw shape, \`${key}\` is now a \`z.object()\`. Read its fields from \`${key}.shape\`, here and in the rest of the file.`;
        context.report(first, 'check', message);
      }
    }
  },
});

const isWrapped = (site: SchemaSite): boolean => wrappingOf(site) !== undefined;

/** Where a test takes the schema from a config that the spy was given. */
function schemaReads(file: SourceFile, spy: Spy, key: string): Node[] {
  const configs = argumentAt(spy, 1);
  const all = readsOf(file, key).filter(({ node }) => !isOnlyCounted(node));
  const direct = all.filter(({ node, owner }) =>
    configs.some((config) => config === owner || memberOn(config) === node),
  );
  // A config that is put away whole is what later reads find, unless the file has other things with that key.
  const stored = configs.some((config) => !memberOn(config) && !is(config, 'ObjectPattern'));
  const hasOthers =
    propertiesNamed(file, key).some((property) => is(parentOf(property), 'ObjectExpression')) ||
    file.calls.some((call) => /^list(Tools|Prompts)$/.test(calleeName(call) ?? ''));
  return (stored && !hasOthers ? all : direct).map(({ node }) => node);
}

function expectations({ assertions }: Spy, key: string): Node[] {
  return [...assertions]
    .flatMap((matcher) => within(matcher, 'ObjectProperty'))
    .filter(
      (property) => keyOf(property) === key && !property.shorthand && expectShape(property.value) !== property.value,
    )
    .map(({ value }) => value);
}
