import { defineRule } from '../../kit/rule.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import { type Node, propertyOf } from '../../kit/syntax.js';
import { removedNamesIn } from '../removed-names.js';
import { callsTo, constructions, exportNameOf, membersOf, PROTOCOLS } from '../sdk.js';
import { handledMethod } from './handler-schema.js';

const PEERS = ['McpServer', ...PROTOCOLS];

export const tasksRemoved = defineRule({
  id: 'mcp-v2/tasks-removed',
  title: 'Experimental tasks are gone',
  why: "v2 dropped v1's experimental tasks. Its `ext/tasks` entry has some of the same names, for a newer extension that works differently, so nothing is routed there. The files that could share a task store or a server with this one stay on v1.",
  before: "server.experimental.tasks.registerToolTask('report', config, handlers);",
  after: "server.registerTool('report', config, report);",
  runOnProject(project) {
    for (const file of project.files) {
      const [use] = taskUses(file);
      if (!use) continue;
      project.hold(file.path);
      file.followUp(
        use,
        'blocker',
        "v2 dropped the experimental tasks that this uses, so this file and those linked to it stay on v1. Rewrite it without them, or for v2's tasks extension, then run the migration again.",
      );
    }
  },
});

function taskUses(file: SourceFile): Node[] {
  const optionsIn = (nodes: readonly Node[], keys: readonly string[]): Node[] =>
    nodes
      .flatMap((node) => file.project.flow.written(node, 'ObjectExpression'))
      .flatMap((object) => keys.flatMap((key) => propertyOf(object, key) ?? []))
      .filter((property) => fileOf(property) === file);
  const requests = callsTo(file, PROTOCOLS, 'request', 'callTool', 'createMessage', 'elicitInput', 'notification');
  return [
    ...removedNamesIn(file)
      .filter(
        ({ module, name }) =>
          /^experimental|responseMessage$/.test(module) || /^(TaskRequestOptions|RequestTaskStore)$/.test(name),
      )
      .map(({ node }) => node),
    ...membersOf(file, PEERS, 'experimental', 'taskManager', 'assertTaskCapability', 'assertTaskHandlerCapability'),
    ...membersOf(file, ['RequestHandlerExtra'], 'taskId', 'taskStore', 'taskRequestedTtl'),
    ...optionsIn(
      constructions(file, ...PEERS).flatMap((call) => call.arguments.slice(1)),
      ['taskStore', 'taskMessageQueue', 'tasks'],
    ),
    ...optionsIn(
      requests.flatMap((call) => call.arguments.slice(1)),
      ['task', 'relatedTask'],
    ),
    ...callsTo(file, PROTOCOLS, 'setRequestHandler', 'setNotificationHandler').filter(
      (call) => /(^|\/)tasks\//.test(handledMethod(call) ?? '') && exportNameOf(call.arguments[0] ?? call),
    ),
  ];
}
