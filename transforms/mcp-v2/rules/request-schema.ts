import { removeItems } from '../../kit/js/rewrite/lists.js';
import { defineRule } from '../../kit/js/rule.js';
import { impliedSchemasIn } from '../requests/implied-schemas.js';

export const requestSchema = defineRule({
  id: 'mcp-v2/request-schema',
  title: '`request()` knows the result of each protocol method',
  why: "The method's own result schema is implied, and dropping it saves a dependency on `core`. A custom or computed method keeps its schema, without which the call would throw.",
  before: "await client.request({ method: 'tools/list' }, ListToolsResultSchema);",
  after: "await client.request({ method: 'tools/list' });",
  run(file, context) {
    for (const { schema } of impliedSchemasIn(file)) removeItems(context, schema);
  },
});
