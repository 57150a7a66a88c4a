import { definePhpRule } from '../../kit/php/rule.js';
import { STRINGS } from '../../kit/php/syntax/nodes.js';

export const headerAnnotation = definePhpRule({
  id: 'mcp-php-v2/header-annotation',
  title: '`x-mcp-header` now has a meaning',
  why: 'Protocol 2026-07-28 sends an argument that is marked `x-mcp-header` as an HTTP header. A v2 HTTP client hides a tool whose annotation is invalid, and `callTool()` on that tool throws `InvalidArgumentException`.',
  before: "'region' => ['type' => 'object', 'x-mcp-header' => 'Sales Region']",
  after: "'region' => ['type' => 'string', 'x-mcp-header' => 'Sales-Region']",
  runOnProject(project, context) {
    for (const text of project.find(...STRINGS).filter(({ text }) => /["']x-mcp-header\\?["']/.test(text))) {
      context.report(
        text,
        'check',
        'v2 HTTP clients hide a tool whose `x-mcp-header` is invalid. Make sure that it is a valid header name, used once, on a string, integer or boolean argument.',
      );
    }
  },
});
