import { between, endOf, startOf } from '../../kit/edits.js';
import { indentLines, isMultiline, lineEndAfter, renameMember, startsLine } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { type Call, callOf, hasSpread, isNamed, keyOf, type Node } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { argumentRoles } from '../../mcp/registration.js';
import { configKeyOf, REGISTER_METHODS } from '../handlers/register-methods.js';
import { anyVersion, isMixed } from '../sdk.js';
import { isRewrittenSchema } from '../zod/wrapping.js';

export const register = defineRule({
  id: 'mcp-v2/register',
  title: '`tool()`, `prompt()` and `resource()` become `register…()`',
  why: 'v2 has only the `register…` methods, which take one config object in place of optional arguments.',
  before: "server.tool('add', 'Adds', { a: z.number() }, add);",
  after: "server.registerTool('add', { description: 'Adds', inputSchema: { a: z.number() } }, add);",
  run(file, context) {
    for (const member of anyVersion.membersOf(file, ['McpServer'], ...REGISTER_METHODS.keys())) {
      const [call, method = ''] = [callOf(member), keyOf(member)];
      if (!call) continue;
      const keys = isMixed(member.object) ? undefined : configKeys(call, method);
      if (!keys) {
        const message = `v2 has no \`${method}()\`, and what this call is given, or called on, cannot be told from the code. Write \`${REGISTER_METHODS.get(method)}(name, config, callback)\`.`;
        context.report(member.property, 'blocker', message);
        continue;
      }
      renameMember(context, member, REGISTER_METHODS.get(method) ?? method);
      if (method !== 'resource' || call.arguments.length === 3) gatherConfig(context, file, call, keys);
    }
    // In a test they are stand-ins, which have a rule of their own.
    if (isTestFile(file.path)) return;
    for (const use of anyVersion.detachedUses(file, ['McpServer'], ...REGISTER_METHODS.keys())) {
      const method = keyOf(use) ?? '';
      context.report(
        use,
        'blocker',
        `v2 has no \`${method}()\`. Use \`${REGISTER_METHODS.get(method)}\` here, and give it a config object as its second argument.`,
      );
    }
  },
});

/** The config key of each argument between the name and the callback. */
function configKeys(call: Call, method: string): string[] | undefined {
  if (method === 'resource') return hasSpread(call) || call.arguments.length < 3 ? undefined : [];
  return argumentRoles(call)?.map((role) => configKeyOf(role, method));
}

/** Puts braces and keys around the arguments where they stand, so that their layout and comments stay. */
function gatherConfig(context: RuleContext, file: SourceFile, call: Call, keys: readonly string[]): void {
  const values = call.arguments.slice(-1 - keys.length, -1);
  const [first, last, callback] = [values[0], values.at(-1), call.arguments.at(-1)];
  if (!callback) return;
  if (!first || !last) {
    const previous = call.arguments.at(-2) ?? callback;
    if (startsLine(file, callback))
      context.edit(file.at(lineEndAfter(file, previous)), `\n${file.indentAt(callback)}{},`);
    else context.edit(file.at(endOf(previous)), ', {}');
    return;
  }
  const { indent, pad, trailingComma } = file.style;
  const outer = file.indentAt(first);
  const block = startsLine(file, first) && startsLine(file, callback);
  if (!block && needsOwnLines(file, call, values, keys)) return spreadConfig(context, call, values, keys);
  const opening = block ? `{\n${outer}${indent}` : `{${pad}`;
  for (const [index, value] of values.entries())
    context.edit(file.at(startOf(value)), (index === 0 ? opening : '') + keyFor(value, keys[index] ?? ''));
  if (!block) return context.edit(file.at(endOf(last)), `${pad}}`);
  indentLines(context, file, { start: first.start, end: last.end });
  if (!trailingComma && file.text[endOf(last)] === ',')
    context.edit(file.at({ start: last.end, end: endOf(last) + 1 }), '');
  context.edit(file.at(lineEndAfter(file, last)), `\n${outer}},`);
}

/** Whether arguments that share the call's line have outgrown it. Comments and line breaks between them are left alone. */
function needsOwnLines(file: SourceFile, call: Call, values: readonly Node[], keys: readonly string[]): boolean {
  const joined = call.arguments
    .slice(1)
    .every((node, index) => /^, ?$/.test(file.textOf(between(call.arguments[index] ?? node, node))));
  const span = { start: values[0]?.start, end: values.at(-1)?.end };
  const end = endOf(span) - file.text.lastIndexOf('\n', endOf(span)) + `register{  }${keys.join(': ')}`.length;
  return joined && values.length > 1 && (isMultiline(file, span) || end > file.style.width);
}

function spreadConfig(context: RuleContext, call: Call, values: readonly Node[], keys: readonly string[]): void {
  const file = fileOf(call);
  const { indent, trailingComma } = file.style;
  const outer = file.indentAt(call.arguments[0] ?? call);
  for (const [index, value] of values.entries()) {
    const previous = values[index - 1];
    const line = `\n${outer}${indent}${keyFor(value, keys[index] ?? '')}`;
    if (previous) context.edit(file.at(between(previous, value)), `,${line}`);
    else context.edit(file.at(startOf(value)), `{${line}`);
    if (value === values.at(-1)) context.edit(file.at(endOf(value)), `${trailingComma ? ',' : ''}\n${outer}}`);
    indentLines(context, file, value);
  }
}

/** A shape that is about to be wrapped or adapted cannot be a shorthand property. */
const keyFor = (value: Node, key: string): string =>
  isNamed(value, key) && !isRewrittenSchema(value) ? '' : `${key}: `;
