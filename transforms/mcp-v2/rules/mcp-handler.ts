import { type Code, endOf } from '../../kit/edits.js';
import { declares } from '../../kit/js/project/packages.js';
import { appendItems, objectCode, removeItems } from '../../kit/js/rewrite/lists.js';
import { printDeclarations, readTemplate } from '../../kit/js/rewrite/templates.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { type Call, is, isUndefined, keyOf, unwrap } from '../../kit/js/syntax/nodes.js';
import { freeName, isNameInUse } from '../../kit/js/syntax/scope.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { SCOPE, TARGETS } from '../../mcp/targets.js';
import { endpointOf, handlerCallsIn, propertiesAt, routeOf } from '../frameworks/mcp-handler.js';
import { MCP_HANDLER } from '../frameworks/table.js';
import { frameworkUses, isRaised } from '../frameworks/uses.js';

const SERVER = `${SCOPE}server`;

export const mcpHandler = defineRule({
  id: 'mcp-v2/mcp-handler',
  title: '`createMcpHandler` takes one object of options',
  why: "mcp-handler 2 has no config for paths or SSE, and answers at any path that reaches it. Unless the route's folder allows only the old endpoint, a small function keeps the other paths at 404, as they may be outside your authentication.",
  before: "createMcpHandler(setUp, { serverInfo }, { basePath: '/api', verboseLogs: true });",
  after: "servedAt('/api/mcp', createMcpHandler(setUp, { serverInfo, verboseLogs: true }));",
  runOnProject(project, context) {
    for (const use of frameworkUses(project)) {
      const { member, dependency } = use;
      if (dependency.name !== MCP_HANDLER || !isRaised(project, use)) continue;
      const { manifest } = member;
      if (!declares(member, SERVER))
        project.dependencyChanges.push({ manifest, section: dependency.section, name: SERVER, range: TARGETS[SERVER] });
      const files = project.moving.filter(({ path }) => project.dependencyOf(path, MCP_HANDLER) === dependency);
      for (const call of files.flatMap(handlerCallsIn)) {
        mergeOptions(context, call);
        keepToEndpoint(context, call);
      }
    }
  },
});

function mergeOptions(context: RuleContext, call: Call): void {
  const file = fileOf(call);
  const [, options, config] = call.arguments;
  if (!options || !config) return;
  const kept = propertiesAt(call, 2)?.find((property) => keyOf(property) === 'verboseLogs');
  const isEmpty = propertiesAt(call, 1)?.length === 0 && file.commentsIn(options).length === 0;
  removeItems(context, ...(isEmpty && !kept ? [options, config] : [config]));
  if (!kept) return;
  const logs = file.textOf(kept);
  if (isEmpty || isUndefined(options)) context.edit(options, objectCode(file, [logs]));
  else if (is(unwrap(options), 'ObjectExpression')) appendItems(context, unwrap(options), logs);
  else context.edit(options, objectCode(file, [['...', options], logs]));
}

function keepToEndpoint(context: RuleContext, call: Call): void {
  const [file, endpoint] = [fileOf(call), endpointOf(call)];
  if (endpoint === undefined || endpoint === routeOf(call)) return;
  const guarded: Code = [`${addGuard(context, file)}(${file.quote(endpoint)}, `, call, ')'];
  context.edit(call, guarded);
}

function addGuard(context: RuleContext, file: SourceFile): string {
  const name = freeName('servedAt', (wanted) => isNameInUse(file.program, wanted));
  const guard = printDeclarations(readTemplate('mcp-v2', 'served-at'), file).replace('servedAt', name);
  const gap = file.text.endsWith('\n') ? '\n' : '\n\n';
  context.edit(file.at(Math.max(endOf(file.program), file.text.length)), `${gap}${guard}\n`);
  return name;
}
