import { lineAt } from '../../kit/edits.js';
import { reportComponents } from '../../kit/js/project/components.js';
import { defineRule } from '../../kit/js/rule.js';
import { V1 } from '../../mcp/targets.js';
import { leftoversOf } from '../imports/leftovers.js';
import { moduleMock } from './module-mock.js';
import { namespaceImport } from './namespace-import.js';
import { removedExport } from './removed-export.js';
import { unreadableFile } from './unreadable-file.js';

/** What v2 changed, in words that a component would hardly have for another reason. */
const MARKS =
  /\.(callTool|set(Request|Notification)Handler|finishAuth)\(|\b(McpError|StreamableHTTPError|[A-Z]\w+ResultSchema)\b|-3200[01]\b|MCP error/;

/** The rules whose blockers already say why an import stayed. */
const EXPLAINING = [removedExport, namespaceImport, unreadableFile, moduleMock].map(({ id }) => id);

export const unmigrated = defineRule({
  id: 'mcp-v2/unmigrated',
  title: 'Code that still uses v1',
  why: 'No rule could move this use, or the file cannot be edited: it is a component, generated, minified or not UTF-8. v1 stays installed while any source imports it.',
  before: "<script>\n  import { Client } from '@modelcontextprotocol/sdk/client/index.js';\n</script>",
  after: "<script>\n  import { Client } from '@modelcontextprotocol/client';\n</script>",
  runOnResult(project, result, context) {
    reportComponents(context, project, V1, MARKS);
    const explained = result.findings.filter(
      ({ rule, severity }) => severity === 'blocker' && EXPLAINING.includes(rule),
    );
    for (const { path, text, imports, isBuilt } of leftoversOf(project)(result)) {
      if (project.held.has(path) || explained.some(({ file }) => file === path)) continue;
      const locked = project.tree.locked(path);
      const message = isBuilt
        ? `This ${locked} file holds v1 and was not edited. Build it again after the migration.`
        : `This still imports v1${locked ? `, and the file was not edited (${locked})` : ''}. Move it to the v2 packages, then remove \`${V1}\`.`;
      for (const offset of imports)
        context.report({ path, line: lineAt(text, offset) }, isBuilt ? 'check' : 'blocker', message);
    }
  },
});
