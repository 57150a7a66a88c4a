import { objectsOf } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import { type Call, type Node, propertyOf } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { SETTERS } from '../handlers/methods.js';
import { removedNamesIn } from '../imports/v1-names.js';
import { PROTOCOLS, v1 } from '../sdk.js';

const PEERS = ['McpServer', ...PROTOCOLS];

export const tasksRemoved = defineRule({
  id: 'mcp-v2/tasks-removed',
  title: 'Experimental tasks are gone',
  why: "v2 dropped v1's experimental tasks. Its `ext/tasks` entry has some of the same names, for a newer extension that works differently, so nothing is routed there. The files that could share a task store or a server with this one stay on v1.",
  before: "server.experimental.tasks.registerToolTask('report', config, handlers);",
  after: "server.registerTool('report', config, report);",
  runOnProject(project, context) {
    for (const file of project.files) {
      const uses = taskUses(file);
      if (uses.length > 0) project.hold(file.path);
      for (const use of uses)
        context.report(
          use,
          'blocker',
          "v2 dropped the experimental tasks that this uses, so this file and those linked to it stay on v1. Rewrite it without them, or for v2's tasks extension, then run the migration again.",
        );
    }
  },
});

function taskUses(file: SourceFile): Node[] {
  const optionsOf = (calls: readonly Call[], ...keys: string[]): Node[] =>
    calls
      .flatMap((call) => call.arguments.slice(1).flatMap(objectsOf))
      .flatMap((object) => keys.flatMap((key) => propertyOf(object, key) ?? []))
      .filter((property) => fileOf(property) === file);
  const requests = v1.callsTo(file, PROTOCOLS, 'request', 'callTool', 'createMessage', 'elicitInput', 'notification');
  return [
    ...removedNamesIn(file)
      .filter(
        ({ module, name }) =>
          /^experimental|responseMessage$/.test(module) || /^(TaskRequestOptions|RequestTaskStore)$/.test(name),
      )
      .map(({ node }) => node),
    ...v1.membersOf(file, PEERS, 'experimental', 'taskManager', 'assertTaskCapability', 'assertTaskHandlerCapability'),
    ...v1.membersOf(file, ['RequestHandlerExtra'], 'taskId', 'taskStore', 'taskRequestedTtl'),
    ...optionsOf(v1.constructions(file, ...PEERS), 'taskStore', 'taskMessageQueue', 'tasks'),
    ...optionsOf(requests, 'task', 'relatedTask'),
    ...v1
      .callsTo(file, PROTOCOLS, ...SETTERS)
      .filter((call) => /(^|\/)tasks\//.test(v1.methodOf(call.arguments[0]) ?? '')),
  ];
}
