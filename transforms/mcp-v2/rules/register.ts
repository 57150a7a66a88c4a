import { between, endOf, startOf } from '../../kit/edits.js';
import { indentLines, isMultiline, lineEndAfter, renameMember, startsLine } from '../../kit/lists.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import type { SourceFile } from '../../kit/source-file.js';
import { type Call, callOf, is, isNamed, keyOf, type Node } from '../../kit/syntax.js';
import { argumentRoles } from '../../mcp/registration.js';
import { detachedUses, isMixed, membersOf } from '../sdk.js';

const METHODS = { tool: 'registerTool', prompt: 'registerPrompt', resource: 'registerResource' };
export const NEW_NAMES = new Map(Object.entries(METHODS));

export const register = defineRule({
  id: 'mcp-v2/register',
  title: '`tool()`, `prompt()` and `resource()` become `register…()`',
  why: 'v2 has only the `register…` methods, which take one config object in place of optional arguments.',
  before: "server.tool('add', 'Adds', { a: z.number() }, add);",
  after: "server.registerTool('add', { description: 'Adds', inputSchema: z.object({ a: z.number() }) }, add);",
  readsNewSdk: true,
  run(file) {
    for (const member of membersOf(file, ['McpServer'], ...NEW_NAMES.keys())) {
      const [call, method = ''] = [callOf(member), keyOf(member)];
      if (!call) continue;
      const keys = isMixed(member.object) ? undefined : configKeys(call, method);
      if (!keys) {
        const message = `v2 has no \`${method}()\`, and what this call is given, or called on, cannot be told from the code. Write \`${NEW_NAMES.get(method)}(name, config, callback)\`.`;
        file.followUp(member.property, 'blocker', message);
        continue;
      }
      renameMember(member, NEW_NAMES.get(method) ?? method);
      if (method !== 'resource' || call.arguments.length === 3) gatherConfig(file, call, keys);
    }
    // In a test they are stand-ins, which have a rule of their own.
    if (isTestFile(file.path)) return;
    for (const use of detachedUses(file, ['McpServer'], ...NEW_NAMES.keys())) {
      const method = keyOf(use) ?? '';
      file.followUp(
        use,
        'blocker',
        `v2 has no \`${method}()\`. Use \`${NEW_NAMES.get(method)}\` here, and give it a config object as its second argument.`,
      );
    }
  },
});

/** The config key of each argument between the name and the callback. */
function configKeys(call: Call, method: string): string[] | undefined {
  if (method === 'resource')
    return call.arguments.some((node) => is(node, 'SpreadElement')) || call.arguments.length < 3 ? undefined : [];
  return argumentRoles(call)?.map((role) =>
    role !== 'shape' ? role : method === 'tool' ? 'inputSchema' : 'argsSchema',
  );
}

/** Puts braces and keys around the arguments where they stand, so that their layout and comments stay. */
function gatherConfig(file: SourceFile, call: Call, keys: readonly string[]): void {
  const values = call.arguments.slice(-1 - keys.length, -1);
  const [first, last, callback] = [values[0], values.at(-1), call.arguments.at(-1)];
  if (!callback) return;
  if (!first || !last) {
    const previous = call.arguments.at(-2) ?? callback;
    if (startsLine(file, callback)) file.insert(lineEndAfter(file, previous), `\n${file.indentAt(callback)}{},`);
    else file.insert(endOf(previous), ', {}');
    return;
  }
  const { indent, pad, trailingComma } = file.style;
  const outer = file.indentAt(first);
  const block = startsLine(file, first) && startsLine(file, callback);
  if (!block && needsOwnLines(file, call, values, keys)) return spreadConfig(file, call, values, keys);
  for (const [index, value] of values.entries()) {
    const opening = index > 0 ? '' : block ? `{\n${outer}${indent}` : `{${pad}`;
    file.insert(startOf(value), opening + keyFor(value, keys[index] ?? ''));
  }
  if (!block) return file.insert(endOf(last), `${pad}}`);
  indentLines(file, { start: first.start, end: last.end });
  if (!trailingComma && file.text[endOf(last)] === ',')
    file.edits.replace({ start: last.end, end: endOf(last) + 1 }, '');
  file.insert(lineEndAfter(file, last), `\n${outer}},`);
}

/** Whether arguments that share the call's line have outgrown it. Comments and line breaks between them are left alone. */
function needsOwnLines(file: SourceFile, call: Call, values: readonly Node[], keys: readonly string[]): boolean {
  const joined = call.arguments
    .slice(1)
    .every((node, index) => /^, ?$/.test(file.textOf(between(call.arguments[index] ?? node, node))));
  const span = { start: values[0]?.start, end: values.at(-1)?.end };
  const end =
    endOf(span) - file.text.lastIndexOf('\n', endOf(span)) + `register{  }z.object()${keys.join(': ')}`.length;
  return joined && values.length > 1 && (isMultiline(file, span) || end > file.style.width);
}

function spreadConfig(file: SourceFile, call: Call, values: readonly Node[], keys: readonly string[]): void {
  const { indent, trailingComma } = file.style;
  const outer = file.indentAt(call.arguments[0] ?? call);
  for (const [index, value] of values.entries()) {
    const previous = values[index - 1];
    const line = `\n${outer}${indent}${keyFor(value, keys[index] ?? '')}`;
    if (previous) file.replace(between(previous, value), `,${line}`);
    else file.insert(startOf(value), `{${line}`);
    if (value === values.at(-1)) file.insert(endOf(value), `${trailingComma ? ',' : ''}\n${outer}}`);
    indentLines(file, value);
  }
}

/** A shape is about to be wrapped, so it cannot be a shorthand property. */
const keyFor = (value: Node, key: string): string => (isNamed(value, key) && !key.endsWith('Schema') ? '' : `${key}: `);
