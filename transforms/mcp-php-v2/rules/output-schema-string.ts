import type { PhpProject } from '../../kit/php/project.js';
import { definePhpRule } from '../../kit/php/rule.js';
import { field, is, isNull, nameNodeOf, returnsOf, unwrap, valueFor } from '../../kit/php/syntax/nodes.js';
import type { PhpNode } from '../../kit/php/syntax/parse.js';
import { callbacksOf } from '../analysis/callbacks.js';
import { MCP_SERVER } from '../sdk.js';

const CHANGE =
  'A string that a tool with an `outputSchema` returns is now JSON-encoded, so its text gains quotes, and is also sent as `structuredContent`.';

export const outputSchemaString = definePhpRule({
  id: 'mcp-php-v2/output-schema-string',
  title: 'A string returned under an `outputSchema` is JSON-encoded',
  why: CHANGE,
  before: "$server->tool('count', 'Counts', fn () => json_encode(['n' => 1]), outputSchema: $schema);",
  after: "$server->tool('count', 'Counts', fn () => ['n' => 1], outputSchema: $schema);",
  runOnProject(project, context) {
    for (const registration of project.calls(MCP_SERVER, 'tool')) {
      const schema = valueFor(registration, 'outputSchema', 5);
      if (!schema || isNull(schema)) continue;
      const callbacks = callbacksOf(project, registration);
      if (callbacks.length > 0 && !callbacks.some((callback) => mayReturnString(project, callback))) continue;
      context.report(
        nameNodeOf(registration),
        'check',
        `${CHANGE} If this tool can return one, return an array that fits the schema, or a \`CallToolResult\`.`,
      );
    }
  },
});

function mayReturnString(project: PhpProject, fn: PhpNode): boolean {
  return declaresString(fn) ?? returnsOf(fn).some((value) => mayBeString(project, unwrap(value)));
}

function mayBeString(project: PhpProject, value: PhpNode | undefined): boolean {
  if (!value || is(value, 'array_creation_expression', 'object_creation_expression', 'null', 'throw_expression'))
    return false;
  if (is(value, 'conditional_expression')) {
    return [field(value, 'body') ?? field(value, 'condition'), field(value, 'alternative')].some((branch) =>
      mayBeString(project, unwrap(branch)),
    );
  }
  const callees = project.calleesOf(value);
  return callees.length === 0 || callees.some((callee) => declaresString(callee) ?? true);
}

/** Undefined when the function declares no return type. */
function declaresString(fn: PhpNode): boolean | undefined {
  const declared = field(fn, 'return_type');
  return declared && /\b(?:string|mixed)\b/i.test(declared.text);
}
