import { removeItems } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import type { SourceFile } from '../../kit/source-file.js';
import { CALLS, calleeName, type Node, stringOf, valueAt } from '../../kit/syntax.js';
import { CONTEXT } from '../../mcp/library.js';
import { callsTo, exportNameOf, PROTOCOLS, pathsOf } from '../sdk.js';
import methods from '../tables/methods.json' with { type: 'json' };

const METHODS = new Map(Object.entries(methods));

export const requestSchema = defineRule({
  id: 'mcp-v2/request-schema',
  title: '`request()` knows the result of each protocol method',
  why: "The method's own result schema is implied, and dropping it saves a dependency on `core`. A custom or computed method keeps its schema, without which the call would throw.",
  before: "await client.request({ method: 'tools/list' }, ListToolsResultSchema);",
  after: "await client.request({ method: 'tools/list' });",
  run(file) {
    for (const { schema } of impliedSchemasIn(file)) removeItems(schema);
  },
});

/** The result schemas that `request()` no longer needs, each with its method. */
export function impliedSchemasIn(file: SourceFile): { method: string; schema: Node }[] {
  const sent = file
    .find(...CALLS)
    .filter((call) => calleeName(call) === 'sendRequest' && pathsOf(call.callee).includes(`${CONTEXT}.sendRequest`));
  return [...callsTo(file, PROTOCOLS, 'request'), ...sent].flatMap((call) => {
    const [request, schema] = call.arguments;
    const method = stringOf(valueAt(request, 'method'));
    const name = schema && exportNameOf(schema)?.replace(/ResultSchema$/, 'RequestSchema');
    // Sampling has two result shapes, and the schema is what picks one.
    return schema && method && METHODS.get(name ?? '') === method && !/^(tasks|sampling)\//.test(method)
      ? [{ method, schema }]
      : [];
  });
}
