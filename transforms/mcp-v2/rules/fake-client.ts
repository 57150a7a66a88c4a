import { removeItems } from '../../kit/lists.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf } from '../../kit/source-file.js';
import { type Call, calleeName, is, isUndefined, keyOf, type Node, stringOf, within } from '../../kit/syntax.js';
import { isVague } from '../doubles/positions.js';
import { isTypedAs, spyOn } from '../doubles/spies.js';
import { callsTo, exportNameOf } from '../sdk.js';
import { impliedSchemasIn } from './request-schema.js';

export const fakeClient = defineRule({
  id: 'mcp-v2/fake-client',
  title: 'A test no longer expects a result schema',
  why: 'The tested code stopped passing one to `callTool()`, and to `request()` for the methods of the protocol.',
  before: 'expect(client.callTool).toHaveBeenCalledWith(params, undefined, { timeout });',
  after: 'expect(client.callTool).toHaveBeenCalledWith(params, { timeout });',
  run(file) {
    if (!isTestFile(file.path) || !/Called(ExactlyOnce)?With/.test(file.text)) return;
    const { files, graph, held } = file.project;
    const reached = graph.withImports([file.path]);
    const tested = files.filter(({ path }) => reached.has(path) && !held.has(path));
    const assertionsOn = (method: string): Call[] => [
      ...spyOn(file, method, (owner) => !isOwnWrapper(owner)).assertions,
    ];

    if (tested.some((other) => callsTo(other, ['Client'], 'callTool').some((call) => call.arguments[1]))) {
      for (const [, schema] of assertionsOn('callTool').map(expectedBy))
        if (
          schema &&
          (isVague(schema) || isUndefined(schema) || exportNameOf(schema)?.endsWith('CallToolResultSchema'))
        )
          removeItems(schema);
    }
    const implied = new Set(tested.flatMap(impliedSchemasIn).map(({ method }) => method));
    for (const [request, schema] of implied.size > 0 ? assertionsOn('request').map(expectedBy) : []) {
      const method = request && within(request, 'ObjectProperty').find((property) => keyOf(property) === 'method');
      if (schema && !is(schema, 'SpreadElement') && implied.has(stringOf(method?.value) ?? '')) removeItems(schema);
    }
  },
});

const expectedBy = (matcher: Call): Node[] => matcher.arguments.slice(/Nth/.test(calleeName(matcher) ?? '') ? 1 : 0);

/** A class of the repository's own may have these methods too. One that a test declares is a stand-in. */
function isOwnWrapper(owner: Node): boolean {
  const values = fileOf(owner).project.flow.sources(owner);
  return (
    values.some((value) => value.kind === 'instance' && !isTestFile(fileOf(value.node).path)) &&
    !isTypedAs(owner, ['Client'])
  );
}
