import { definePhpRule } from '../../kit/php/rule.js';
import { parametersOf } from '../../kit/php/syntax/nodes.js';
import { callbacksOf } from '../analysis/callbacks.js';
import { ELICITATION_CONTEXT, MCP_SERVER } from '../sdk.js';

export const promptElicitation = definePhpRule({
  id: 'mcp-php-v2/prompt-elicitation',
  title: 'A prompt that elicits fails for older HTTP clients',
  why: 'v1 never gave a prompt an `ElicitationContext`. v2 does, and answers -32603 when such a prompt is asked for over HTTP by a client on a protocol before 2026-07-28.',
  before: "$server->prompt('greet', 'Greets', fn (string $name, ?ElicitationContext $user = null) => $name);",
  after: "$server->prompt('greet', 'Greets', fn (string $name) => $name);",
  runOnProject(project, context) {
    const callbacks = project.calls(MCP_SERVER, 'prompt').flatMap((registration) => callbacksOf(project, registration));
    for (const parameter of callbacks.flatMap(parametersOf)) {
      if (!project.isInstance(parameter, ELICITATION_CONTEXT)) continue;
      context.report(
        parameter,
        'check',
        'A prompt that takes an `ElicitationContext` fails with -32603 for HTTP clients on a protocol before 2026-07-28. Drop the parameter, or serve only newer clients.',
      );
    }
  },
});
