import { defineRule } from '../../kit/js/rule.js';
import { type Node, valueAt } from '../../kit/js/syntax/nodes.js';
import { implementersOf } from '../model/implementers.js';
import { callsOfExport, exportNameOf } from '../model/shapes.js';
import { isNothing } from '../model/syntax.js';

export const storeScope = defineRule({
  id: 'a2a-v1/store-scope',
  title: '`InMemoryTaskStore` keeps each user apart',
  why: "A task is now found only by the user who made it. That closes a leak, but breaks users who share tasks, and code that loads a task without the caller's context.",
  before: 'const store = new InMemoryTaskStore();',
  after: "const store = new InMemoryTaskStore(() => 'everyone'); // only if users must share tasks",
  runOnProject(project, context) {
    const builders = project.files.flatMap((file) => [
      ...callsOfExport(file, 'jsonRpcHandler', 'restHandler', 'grpcService').map((call) =>
        valueAt(call.arguments[0], 'userBuilder'),
      ),
      ...callsOfExport(file, 'A2AExpressApp', 'ServerCallContext').map((call) => call.arguments[1]),
    ]);
    const knowsUsers = (builder: Node | undefined): boolean =>
      builder !== undefined && !isNothing(builder) && exportNameOf(builder) !== 'UserBuilder.noAuthentication';
    if (!builders.some(knowsUsers)) return;
    const subclasses = implementersOf(project, 'TaskStore').flatMap(({ node, inherits }) => (inherits ? [node] : []));
    for (const call of [...subclasses, ...project.files.flatMap((file) => callsOfExport(file, 'InMemoryTaskStore'))])
      context.report(
        call,
        'check',
        "This store now shows each task only to the user who made it. If users share tasks, or code loads them without the caller's context, pass a function that gives all of them one owner.",
      );
  },
});
