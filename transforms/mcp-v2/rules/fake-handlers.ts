import { expectedArgumentsOf } from '../../kit/js/analysis/test-runner.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { isHandedOn } from '../../kit/js/syntax/expressions.js';
import { calleeName, is, isCall, keyOf, MEMBERS, memberOn, type Node, userOf } from '../../kit/js/syntax/nodes.js';
import { pickedNameOf, spaceOf } from '../../kit/js/syntax/scope.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { bySourceOrder } from '../../kit/js/syntax/statements.js';
import { isTestFile } from '../../kit/migration.js';
import { keyByMethod } from '../doubles/schema-keys.js';
import { argumentAt, type Spy, spyOn } from '../doubles/spies.js';
import { filesServedBy } from '../doubles/tested-files.js';
import { SETTERS } from '../handlers/methods.js';
import { PROTOCOLS, v1 } from '../sdk.js';
import { METHOD_OF_SCHEMA } from '../tables/methods.js';

export const fakeHandlers = defineRule({
  id: 'mcp-v2/fake-handlers',
  title: 'A test finds handlers by method name',
  why: 'A spy on `setRequestHandler()` now records the method where it recorded a schema.',
  before: 'const [, handler] = spy.mock.calls.find(([schema]) => schema === CallToolRequestSchema);',
  after: "const [, handler] = spy.mock.calls.find(([schema]) => schema === 'tools/call');",
  run(file, context) {
    if (!isTestFile(file.path)) return;
    // These names are the SDK's own, so a test that stands in for them stands in for the SDK.
    const spies = SETTERS.flatMap((setter) => {
      const spy = spyOn(file, setter);
      return spy.names.length > 0 && registersBySchema(file, setter) ? [spy] : [];
    });
    if (spies.length > 0) replaceSchemas(context, file, spies);
  },
});

function registersBySchema(test: SourceFile, setter: string): boolean {
  const linked = filesServedBy(test);
  return test.project.moving
    .flatMap((file) => (linked.has(file.path) ? v1.callsTo(file, PROTOCOLS, setter) : []))
    .some((call) => v1.methodOf(call.arguments[0]));
}

function replaceSchemas(context: RuleContext, file: SourceFile, spies: readonly Spy[]): void {
  for (const node of file.find('Identifier', ...MEMBERS)) {
    // A parameter that happens to get one schema is a use of whatever its callers pass.
    const isUse = is(node, 'Identifier')
      ? spaceOf(node) === 'value' && pickedNameOf(node) !== undefined
      : METHOD_OF_SCHEMA.has(keyOf(node) ?? '');
    const user = userOf(node);
    const registered = isCall(user) && SETTERS.includes(calleeName(user) ?? '');

    if (!isUse || registered || isHandedOn(node) || memberOn(node) || is(user, 'TSTypeQuery')) continue;
    const method = v1.methodOf(node);
    if (method) context.edit(node, file.quote(method));
  }

  const left = keyByMethod(context, file, spies.flatMap(keysIn));
  const [first] = [...left, ...spies.flatMap(({ unknown }) => unknown)].sort(bySourceOrder);
  if (first)
    context.report(
      first,
      'blocker',
      "Handlers are now registered under a method name, such as `'tools/call'`, where this expects a schema. Compare with the name, here and in the rest of the file.",
    );
}

/** What a spy is given, or is expected to be given, as its first argument. */
const keysIn = (spy: Spy): Node[] => [
  ...argumentAt(spy, 0),
  ...[...spy.assertions].flatMap((matcher) => expectedArgumentsOf(matcher).slice(0, 1)),
];
