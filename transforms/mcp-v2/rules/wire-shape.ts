import { lineAt } from '../../kit/edits.js';
import { shippedCalls } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { defineRule } from '../../kit/js/rule.js';
import { type Call, valueAt } from '../../kit/js/syntax/nodes.js';
import { isTestFile } from '../../kit/migration.js';
import { argumentRoles } from '../../mcp/registration.js';
import { v1 } from '../sdk.js';
import { zodPlan } from '../zod/plan.js';

const OLD_EXECUTION = /taskSupport\W+forbidden/;
const OLD_SHAPE = /draft-07\/schema|taskSupport\W+forbidden|additionalProperties\W+(to\w+\W+)?false/;

export const wireShape = defineRule({
  id: 'mcp-v2/wire-shape',
  title: 'Tool listings differ in detail',
  why: '`McpServer` advertises schemas as JSON Schema 2020-12, with no `additionalProperties: false` on plain objects, and tools have no `execution` field. A declared capability gains `listChanged: true` and answers with an empty list. What a tool accepts is the same.',
  before: '"$schema": "http://json-schema.org/draft-07/schema#"',
  after: '"$schema": "https://json-schema.org/draft/2020-12/schema"',
  once: true,
  runOnProject(project, context) {
    const { files, tree } = project;
    const calls = shippedCalls(project);
    const tool = calls.find(registersSchema);
    if (!tool) return;
    // The adapter advertises a schema as v1 did.
    const adapted = new Set([...zodPlan(project).adapted.keys()].map(({ call }) => call));
    const asBefore = calls.filter(registersSchema).every((call) => adapted.has(call));
    const oldShape = asBefore ? OLD_EXECUTION : OLD_SHAPE;
    const [first] = tree.paths
      .filter((path) => path.endsWith('.snap') || isTestFile(path))
      .filter((path) => oldShape.test(tree.read(path) ?? '') && isAboutListing(project, path));
    const change = asBefore
      ? 'Tools are now listed without `execution`.'
      : 'Tool schemas are now advertised as JSON Schema 2020-12, without `additionalProperties: false` or `execution`.';
    if (first) {
      const text = tree.read(first) ?? '';
      const offset = text.search(oldShape);
      const place = files.find(({ path }) => path === first)?.at(offset) ?? { path: first, line: lineAt(text, offset) };
      context.report(place, 'check', `${change} Update what this expects of them.`);
    } else if (!asBefore && calls.some(serves)) {
      context.report(tool, 'info', `${change} This matters only to a client that pins or compares them.`);
    }
  },
});

/** Whether a snapshot holds a listing, or a test asks for one, itself or through a helper. */
function isAboutListing({ graph, tree }: Project, path: string): boolean {
  if (path.endsWith('.snap')) return /inputSchema/.test(tree.read(path) ?? '');
  return [...graph.withImports([path])].some(
    (other) => isTestFile(other) && /listTools\(|tools\/list/.test(tree.read(other) ?? ''),
  );
}

const serves = (call: Call): boolean => v1.mayBe(call.callee, /Server#\.connect$/);

function registersSchema(call: Call): boolean {
  if (v1.mayBe(call.callee, 'McpServer#.tool')) return argumentRoles(call)?.includes('shape') === true;
  return v1.mayBe(call.callee, 'McpServer#.registerTool') && valueAt(call.arguments[1], 'inputSchema') !== undefined;
}
