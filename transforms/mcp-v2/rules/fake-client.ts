import { isInTest, sourcesOf } from '../../kit/js/analysis/origins.js';
import { expectedArgumentsOf } from '../../kit/js/analysis/test-runner.js';
import { filesRunBy, isTestFile } from '../../kit/js/project/packages.js';
import { removeItems } from '../../kit/js/rewrite/lists.js';
import { defineRule } from '../../kit/js/rule.js';
import { is, isUndefined, keyOf, type Node, stringOf, within } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { isVague } from '../doubles/expectations.js';
import { spyOn } from '../doubles/spies.js';
import { impliedSchemasIn } from '../requests/implied-schemas.js';
import { v1 } from '../sdk.js';

export const fakeClient = defineRule({
  id: 'mcp-v2/fake-client',
  title: 'A test no longer expects a result schema',
  why: 'The tested code stopped passing one to `callTool()`, and to `request()` for the methods of the protocol.',
  before: 'expect(client.callTool).toHaveBeenCalledWith(params, undefined, { timeout });',
  after: 'expect(client.callTool).toHaveBeenCalledWith(params, { timeout });',
  run(file, context) {
    if (!isTestFile(file.path)) return;
    const expectedBy = (method: string): Node[][] =>
      [...spyOn(file, method, (owner) => !isOwnWrapper(owner)).assertions].map(expectedArgumentsOf);
    const passesSchema = (tested: SourceFile): boolean =>
      v1.callsTo(tested, ['Client'], 'callTool').some((call) => call.arguments[1]);

    for (const [, schema] of expectedBy('callTool')) {
      if (schema && isAnyResultSchema(schema) && filesRunBy(file).some(passesSchema)) removeItems(context, schema);
    }
    for (const [request, schema] of expectedBy('request')) {
      const implied = new Set(
        filesRunBy(file)
          .flatMap(impliedSchemasIn)
          .map(({ method }) => method),
      );
      const method = request && within(request, 'ObjectProperty').find((property) => keyOf(property) === 'method');
      if (schema && !is(schema, 'SpreadElement') && implied.has(stringOf(method?.value) ?? ''))
        removeItems(context, schema);
    }
  },
});

const isAnyResultSchema = (expected: Node): boolean =>
  isVague(expected) || isUndefined(expected) || /CallToolResultSchema$/.test(v1.exportNameOf(expected) ?? '');

/** A class of the repository's own may have these methods too. One that a test declares is a stand-in. */
function isOwnWrapper(owner: Node): boolean {
  const values = sourcesOf(owner);
  return values.some((value) => value.kind === 'instance' && !isInTest(value.node)) && !v1.isTracedTo(owner, 'Client');
}
