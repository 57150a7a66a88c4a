import { functionsOf } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import { is, isFunction } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { keepContentTypes } from '../results/content-types.js';
import { typeToolList } from '../results/tool-list.js';
import { PROTOCOLS, v1 } from '../sdk.js';
import { zodPlan } from '../zod/plan.js';
import { wrappingOf } from '../zod/wrapping.js';

export const resultTypes = defineRule({
  id: 'mcp-v2/result-types',
  title: "Handler results get their method's type",
  why: "v1 let a low-level handler return any object. v2 types the result by method, so a `type: 'text'` that has widened to `string`, or a generated JSON Schema, no longer compiles. Plain tool definitions are annotated, a generated schema in one is cast, and a helper's `type` is kept narrow. What only the compiler can tell is left to `mcp-v2/type-repair`. Nothing changes at run time.",
  before: "const tools = [{ name: 'add', inputSchema: { type: 'object' } }];",
  after: "const tools: Tool[] = [{ name: 'add', inputSchema: { type: 'object' } }];",
  runOnProject(project, context) {
    // A raw shape fits only the second overload. By then a callback without parameters has had its type widened.
    const { sites, adapted } = zodPlan(project);
    for (const site of sites) {
      const { node, call, key, kind } = site;
      const handler = call.arguments.at(-1);
      const isEmpty = is(node, 'ObjectExpression') && node.properties.length === 0;
      const isRaw = (isEmpty || kind === 'shape') && key !== 'outputSchema' && !adapted.has(site) && !wrappingOf(site);
      if (!isRaw || !fileOf(call).typed || !isFunction(handler)) continue;
      if (handler.params.length === 0 && !handler.returnType) keepContentTypes(context, handler, false);
    }
  },
  run(file, context) {
    for (const call of file.typed ? v1.callsTo(file, PROTOCOLS, 'setRequestHandler') : []) {
      const [schema, handler] = call.arguments;
      if (!schema || !handler) continue;
      const request = v1.exportNameOf(schema);
      for (const fn of functionsOf(handler).filter((each) => fileOf(each).typed && !each.returnType)) {
        if (request === 'ListToolsRequestSchema') typeToolList(context, fn, fn === handler);
        else if (request === 'CallToolRequestSchema') keepContentTypes(context, fn, fn === handler);
      }
    }
  },
});
