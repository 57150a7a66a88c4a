import { calleeName, type Node, stringOf, valueAt } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { CONTEXT } from '../../mcp/library.js';
import { PROTOCOLS, v1 } from '../sdk.js';
import { METHOD_OF_SCHEMA } from '../tables/methods.js';

/** The result schemas that `request()` no longer needs, each with its method. */
export function impliedSchemasIn(file: SourceFile): { method: string; schema: Node }[] {
  const sent = v1.callsOf(file, `${CONTEXT}.sendRequest`).filter((call) => calleeName(call) === 'sendRequest');
  return [...v1.callsTo(file, PROTOCOLS, 'request'), ...sent].flatMap((call) => {
    const [request, schema] = call.arguments;
    const method = stringOf(valueAt(request, 'method'));
    const name = schema && v1.exportNameOf(schema)?.replace(/ResultSchema$/, 'RequestSchema');
    // Sampling has two result shapes, and the schema is what picks one.
    return schema && method && METHOD_OF_SCHEMA.get(name ?? '') === method && !/^(tasks|sampling)\//.test(method)
      ? [{ method, schema }]
      : [];
  });
}
