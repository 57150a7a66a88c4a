import { lineAt } from '../../kit/edits.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { followUp } from '../../kit/source-file.js';
import { CALLS, type Call, calleeName, valueAt } from '../../kit/syntax.js';
import { argumentRoles } from '../../mcp/registration.js';
import { pathsOf } from '../sdk.js';

const OLD_SHAPE = /draft-07\/schema|taskSupport\W+forbidden|additionalProperties\W+(to\w+\W+)?false/;

export const wireShape = defineRule({
  id: 'mcp-v2/wire-shape',
  title: 'Tool listings differ in detail',
  why: '`McpServer` advertises schemas as JSON Schema 2020-12, with no `additionalProperties: false` on plain objects, and tools have no `execution` field. A declared capability gains `listChanged: true` and answers with an empty list. What a tool accepts is the same.',
  before: '"$schema": "http://json-schema.org/draft-07/schema#"',
  after: '"$schema": "https://json-schema.org/draft/2020-12/schema"',
  once: true,
  runOnProject(project) {
    const { files, held, tree } = project;
    const calls = files
      .filter(({ path }) => !held.has(path) && !isTestFile(path))
      .flatMap((file) => file.find(...CALLS));
    const tool = calls.find(registersSchema);
    if (!tool) return;
    const recorded = tree.paths
      .filter((path) => path.endsWith('.snap') || isTestFile(path))
      .flatMap((path) => {
        const text = tree.read(path) ?? '';
        const lists = path.endsWith('.snap') ? text.includes('inputSchema') : /listTools\(|tools\/list/.test(text);
        const at = lists ? text.search(OLD_SHAPE) : -1;
        return at === -1 ? [] : [{ path, line: lineAt(text, at), offset: at }];
      });
    const change =
      'Tool schemas are now advertised as JSON Schema 2020-12, without `additionalProperties: false` or `execution`.';
    const [first] = recorded;
    const message = `${change} Update what this expects of them.`;
    const parsed = files.find(({ path }) => path === first?.path);
    if (!first) {
      if (calls.some(serves))
        followUp(tool, 'info', `${change} This matters only to a client that pins or compares them.`);
    } else if (parsed) parsed.followUp({ start: first.offset }, 'check', message);
    else project.followUpAt(first.path, first.line, 'check', message);
  },
});

const serves = (call: Call): boolean =>
  calleeName(call) === 'connect' && pathsOf(call.callee).some((path) => path.endsWith('Server#.connect'));

function registersSchema(call: Call): boolean {
  const method = calleeName(call);
  if ((method !== 'tool' && method !== 'registerTool') || !pathsOf(call.callee).includes(`McpServer#.${method}`))
    return false;
  return method === 'tool'
    ? argumentRoles(call)?.includes('shape') === true
    : valueAt(call.arguments[1], 'inputSchema') !== undefined;
}
