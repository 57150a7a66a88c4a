import type { Value } from '../../kit/js/analysis/flow/values.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { replaceValue } from '../../kit/js/rewrite/expressions.js';
import { defineRule } from '../../kit/js/rule.js';
import { is, parentOf } from '../../kit/js/syntax/nodes.js';
import { propertiesNamed } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { MCP } from '../../mcp/library.js';
import { isZod } from '../../mcp/registration.js';
import { compatName } from '../compat/module.js';
import { sideOf } from '../imports/homes.js';
import { hasBehaviour } from '../releases.js';

export const instanceOutput = defineRule({
  id: 'mcp-v2/instance-output',
  title: 'An instance of a class is still sent as structured content',
  why: "Before 1.24 a server sent whatever a tool returned. v2 refuses `structuredContent` that is not a plain object, such as an instance of your own class or a database library's record.",
  before: 'return { content, structuredContent: invoice };',
  after: 'return { content, structuredContent: asPlainData(invoice) };',
  run(file, context) {
    if (isTestFile(file.path)) return;
    for (const property of propertiesNamed(file, 'structuredContent')) {
      const { value } = property;
      if (!is(parentOf(property), 'ObjectExpression') || hasBehaviour(value, 'validatedResults')) continue;
      if (sideOf(file) === 'server' && sourcesOf(value).some(mayBeInstance))
        replaceValue(context, value, [`${compatName(file, 'server', 'asPlainData')}(`, value, ')']);
    }
  },
});

const mayBeInstance = (value: Value): boolean =>
  value.kind === 'instance' || (value.kind === 'external' && ![MCP, 'global'].includes(value.library) && !isZod(value));
