import { definePhpRule } from '../../kit/php/rule.js';
import { nameNodeOf } from '../../kit/php/syntax/nodes.js';
import { MCP_SERVER } from '../sdk.js';

export const tasksOptIn = definePhpRule({
  id: 'mcp-php-v2/tasks-opt-in',
  title: 'Each tool must opt in to tasks',
  why: '`enableTasks()` now turns on the Tasks extension, under which a tool runs as a task only if it says that it can.',
  before: "$server->enableTasks()->tool('export', 'Exports it all', $export);",
  after: "$server->enableTasks()->tool('export', 'Exports it all', $export, taskSupport: TaskSupport::OPTIONAL);",
  runOnProject(project, context) {
    for (const call of project.calls(MCP_SERVER, 'enableTasks')) {
      context.report(
        nameNodeOf(call),
        'check',
        'In v2 no tool runs as a task until it opts in. Pass `taskSupport:` to `tool()` for each one that should.',
      );
    }
  },
});
