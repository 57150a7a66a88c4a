import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { removeItems } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { CLASSES, is, isFunction, isMember, keyOf, type Node, parametersOf } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { SCOPE } from '../../mcp/targets.js';
import { forwardingOf } from '../requests/call-tool-override.js';
import { PROTOCOLS, v1 } from '../sdk.js';

const CHANGED = new Map([
  ['tool', 'v2 has no `tool()`, so nothing reaches this. Override `registerTool(name, config, callback)`.'],
  ['prompt', 'v2 has no `prompt()`, so nothing reaches this. Override `registerPrompt(name, config, callback)`.'],
  [
    'resource',
    'v2 has no `resource()`, so nothing reaches this. Override `registerResource(name, uri, config, callback)`.',
  ],
  ['callTool', '`callTool()` now takes `(params, options)`. Drop the schema parameter here and in what calls it.'],
  ['setRequestHandler', '`setRequestHandler()` now takes `(method, handler)` or `(method, schemas, handler)`.'],
  [
    'setNotificationHandler',
    '`setNotificationHandler()` now takes `(method, handler)` or `(method, schemas, handler)`.',
  ],
  [
    'request',
    '`request()` is now also called as `(request, options)`, with no schema. Pass every argument on as it came.',
  ],
]);

const NEW_MEMBERS = new Map([
  ['Client', /^(use|listen|discover|buildContext|getNegotiatedProtocolVersion|getProtocolEra)$/],
  ['Server', /^(use|buildContext|getNegotiatedProtocolVersion)$/],
  ['Protocol', /^(use|buildContext)$/],
]);

export const overrides = defineRule({
  id: 'mcp-v2/overrides',
  title: 'An override of a method whose signature changed',
  why: 'A subclass method, or a function assigned over a method, keeps the v1 parameters while its callers pass the v2 ones. A subclass may also have taken a name that v2 now uses, such as `listen` or `use`.',
  before: 'override callTool(params, schema, options) {}',
  after: 'override callTool(params, options) {}',
  run(file, context) {
    for (const node of file.find(...CLASSES)) {
      const extended = node.superClass ? v1.pathsOf(node.superClass) : [];
      for (const member of node.body.body) {
        const key = keyOf(member) ?? '';
        const owners = /^(tool|prompt|resource)$/.test(key) ? ['McpServer'] : PROTOCOLS;
        const message = extended.some((name) => owners.includes(name)) && CHANGED.get(key);
        const forwarding = message ? forwardingOf(member) : undefined;
        if (forwarding?.parameter) removeItems(context, forwarding.parameter);
        if (message && !forwarding) context.report(member, key === 'request' ? 'check' : 'blocker', message);
        if (extended.some((name) => NEW_MEMBERS.get(name)?.test(key))) {
          context.report(
            member,
            'blocker',
            `v2's class has a member named \`${key}\` of its own, which this would replace. Rename yours.`,
          );
        }
      }
    }
    for (const { left, right } of file.find('AssignmentExpression')) {
      const key = keyOf(left) ?? '';
      if (!isMember(left) || !isFunction(right) || !/^(request|callTool)$/.test(key)) continue;
      if (!v1.holds(left.object, ...PROTOCOLS)) continue;
      const forwards = parametersOf(right).length < 2 || is(right.params.at(-1), 'RestElement');
      if (!forwards) context.report(left, key === 'request' ? 'check' : 'blocker', CHANGED.get(key) ?? '');
      if (key === 'request' && file.typed) typeReplacement(context, file, left.object, right);
    }
  },
});

/** `request` is overloaded now, so a function assigned to it takes its parameter types from the overload that v1 had. */
function typeReplacement(context: RuleContext, file: SourceFile, receiver: Node, fn: Node): void {
  const [side, name] = v1.holds(receiver, 'Client') ? ['client', 'Client'] : ['server', 'Server'];
  const owner = importsOf(file).name(SCOPE + side, name, 'type');
  const method = `${owner}[${file.quote('request')}]`;
  const self = is(fn, 'FunctionExpression') ? `this: ${owner}, ` : '';
  const signature = `(${self}...args: Parameters<${method}>) => Promise<unknown>`;
  context.edit(fn, ['((', fn, `) satisfies ${signature}) as ${method}`]);
}
