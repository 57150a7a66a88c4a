import { objectsOf } from '../../kit/js/analysis/origins.js';
import { isTestFile } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { is, keyOf, type Node, stringOf, unwrap, userOf, valueAt, within } from '../../kit/js/syntax/nodes.js';
import { propertiesNamed } from '../../kit/js/syntax/source-file.js';

export const schemaDialect = defineRule({
  id: 'mcp-v2/schema-dialect',
  title: 'A hand-written JSON Schema is read as 2020-12',
  why: 'v1 validated a schema that names no dialect as draft-07. v2 takes it as 2020-12, where a tuple is written with `prefixItems`, and `additionalItems` and `dependencies` have other names. A schema that declares draft-06, draft-07 or 2019-09 is honoured.',
  before: "outputSchema: { type: 'object', properties: { point: { type: 'array', items: [x, y] } } }",
  after: "outputSchema: { type: 'object', properties: { point: { type: 'array', prefixItems: [x, y] } } }",
  run(file, context) {
    if (isTestFile(file.path)) return;
    const schemas = propertiesNamed(file, 'inputSchema', 'outputSchema', 'requestedSchema')
      .flatMap(({ value }) => objectsOf(value))
      .filter((schema) => stringOf(valueAt(schema, 'type')) === 'object' && !valueAt(schema, '$schema'));
    for (const schema of schemas) {
      const [keyword] = within(schema, 'ObjectExpression')
        .filter(isSubschema)
        .flatMap(({ properties }) => properties)
        .filter(isDraft7);
      if (!keyword) continue;
      const message = `This schema names no dialect, so v2 reads it as 2020-12, which has no \`${keyOf(keyword)}\` of this form. Add \`$schema: 'http://json-schema.org/draft-07/schema#'\` at its top, or rewrite it for 2020-12.`;
      context.report(keyword, 'check', message);
    }
  },
});

/** Under `properties` and the like, keys are the author's own names. */
const isSubschema = (object: Node): boolean =>
  !/^(properties|definitions|\$defs|default|const)$/.test(keyOf(userOf(object)) ?? '');

function isDraft7(property: Node): boolean {
  if (!is(property, 'ObjectProperty')) return false;
  const key = keyOf(property);
  return key === 'items'
    ? is(unwrap(property.value), 'ArrayExpression')
    : key === 'additionalItems' || key === 'dependencies';
}
