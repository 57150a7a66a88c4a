import { endOf } from '../../kit/edits.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import { ancestorsOf, calleeName, is, isMember, keyOf, memberOn, type Node, within } from '../../kit/syntax.js';
import { expectShape } from '../doubles/positions.js';
import { argumentAt, isOnlyCounted, type Spy, spyOn } from '../doubles/spies.js';
import { readsOf } from '../errors/subjects.js';
import { zodPlan } from '../zod/plan.js';
import type { Site } from '../zod/sites.js';
import { rawShapes } from './raw-shapes.js';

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
  run(file) {
    if (!isTestFile(file.path)) return;
    const { project } = file;
    for (const [method, key] of KEYS.filter((words) => words.every((word) => file.text.includes(word)))) {
      const reached = project.graph.withImports([file.path]);
      const sites = zodPlan(project).sites.filter(
        (site) => site.key === key && calleeName(site.call) === method && reached.has(fileOf(site.call).path),
      );
      if (!sites.some(isWrapped)) continue;
      const spy = spyOn(file, method, () => true);
      const [reads, expected] = [schemaReads(file, spy, key), expectations(spy, key)];
      const provable = sites.every(isWrapped) && reads.every(isMember);
      const [first] = [...reads, ...expected];
      if (provable) {
        for (const read of reads) file.insert(endOf(read), '?.shape');
        for (const value of expected) file.replace(value, expectShape(value));
      } else if (first) {
        const message = `Where the tested code passed a raw shape, \`${key}\` is now a \`z.object()\`. Read its fields from \`${key}.shape\`, here and in the rest of the file.`;
        file.followUp(first, 'check', message);
      }
    }
  },
});

function isWrapped(site: Site): boolean {
  if (!site.node || site.kind !== 'shape') return false;
  const { project, rewritten } = fileOf(site.node);
  return (
    zodPlan(project).adapted.has(site) || ancestorsOf(site.node).some((node) => rewritten.get(rawShapes.id)?.has(node))
  );
}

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
    file.find('ObjectExpression').some((object) => object.properties.some((item) => keyOf(item) === key)) ||
    /\blist(Tools|Prompts)\(/.test(file.text);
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
