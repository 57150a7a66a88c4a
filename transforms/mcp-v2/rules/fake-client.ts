import { startOf } from '../../kit/edits.js';
import { isInTest, sourcesOf } from '../../kit/js/analysis/origins.js';
import { expectedArgumentsOf } from '../../kit/js/analysis/test-runner.js';
import { filesRunBy } from '../../kit/js/project/packages.js';
import { removeItems } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { is, isUndefined, keyOf, type Node, stringOf, within } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { indexOn } from '../doubles/argument-positions.js';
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
    const { recorded } = spyOn(file, 'callTool', (owner) => !isOwnWrapper(owner));
    for (const { node } of recorded.length > 0 && filesRunBy(file).some(passesSchema) ? recorded : [])
      moveOptions(context, node);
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

/** The options of a recorded call were its third argument. */
function moveOptions(context: RuleContext, call: Node): void {
  const index = indexOn(call);
  if (index && keyOf(index) === '2') context.edit(index.property, '1');
  const [params, schema, options] = is(call, 'ArrayPattern') ? call.elements : [];
  if (!options || schema) return;
  const file = fileOf(call);
  context.edit(file.at({ start: params?.end ?? startOf(call) + 1, end: options.start }), ', ');
}

const isAnyResultSchema = (expected: Node): boolean =>
  isVague(expected) || isUndefined(expected) || /CallToolResultSchema$/.test(v1.exportNameOf(expected) ?? '');

/** A class of the repository's own may have these methods too. One that a test declares is a stand-in. */
function isOwnWrapper(owner: Node): boolean {
  const values = sourcesOf(owner);
  return values.some((value) => value.kind === 'instance' && !isInTest(value.node)) && !v1.isTracedTo(owner, 'Client');
}
