import { definePhpRule } from '../../kit/php/rule.js';
import { CLIENT_SESSION } from '../sdk.js';

const ANALYSER_CONFIG = /(?:^|\/)\.?(?:phpstan[\w.-]*\.neon|psalm[\w.-]*\.xml)(?:\.dist)?$/;

export const callToolUnion = definePhpRule({
  id: 'mcp-php-v2/call-tool-union',
  title: '`callTool()` is declared to return a union',
  once: 'per message',
  why: '`callTool()` returns `CallToolResult|CreateTaskResult`. The second comes only to a client that declares the Tasks extension, so nothing changes at run time, but PHPStan and Psalm do not know that.',
  before: '$result = $session->callTool($name);',
  after: '$result = $session->callTool($name);\nassert($result instanceof CallToolResult);',
  runOnProject(project, context) {
    if (!project.tree.paths.some((path) => ANALYSER_CONFIG.test(path))) return;
    for (const call of project.calls(CLIENT_SESSION, 'callTool')) {
      context.report(
        call,
        'info',
        '`callTool()` is now declared to return `CallToolResult|CreateTaskResult`. Nothing changes at run time, but PHPStan or Psalm may ask for an `instanceof CallToolResult`.',
      );
    }
  },
});
