import type { Code } from '../../kit/edits.js';
import { code } from '../../kit/edits.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { type Call, callOf, keyOf, memberOn, type Node } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { canAwaitAt, promiseHolderOf } from '../finders/client-creation.js';
import { helper, helperCall } from '../helpers/modules.js';
import { A2A } from '../model/library.js';
import { callsOfExport, extensionsOf, methodCalls } from '../model/shapes.js';
import { typeAt } from '../model/types.js';
import { asOperand, callCode, replaceCall, sdkName } from '../rewrite/edits.js';
import { CLIENT } from '../targets.js';

const OLD = ['A2AClient'];
const REPLYING = [
  'sendMessage',
  'getTask',
  'cancelTask',
  ...['set', 'get', 'list', 'delete'].map((verb) => `${verb}TaskPushNotificationConfig`),
];

function construct(context: RuleContext, file: SourceFile, creation: Call): void {
  const call = callCode(helper(file, 'createClient'), creation.arguments, creation, creation.arguments);
  const holder = promiseHolderOf(creation);
  if (!holder && canAwaitAt(creation))
    return context.edit(creation, memberOn(creation) ? ['(await ', call, ')'] : ['await ', call]);
  context.edit(creation, call);
  for (const use of holder?.uses ?? []) context.edit(use, ['(await ', use, ')']);
  if (holder?.type) context.edit(holder.type, ['Promise<', holder.type, '>']);
}

export const client = defineRule({
  id: 'a2a-v1/client',
  title: '`A2AClient` gives way to `ClientFactory`',
  why: '`A2AClient` is gone. Its replacement returns bare results and throws errors, so calls go through a helper that gives `{ result }` or `{ error }` as before, and still throws when the network fails.',
  before: 'const client = await A2AClient.fromCardUrl(url);\nconst reply = await client.getTask(params);',
  after:
    "const client = await new ClientFactory(clientOptions()).createFromUrl(url, '');\nconst reply = await toReply(client.getTask(params));",
  run(file, context) {
    for (const creation of callsOfExport(file, 'A2AClient')) construct(context, file, creation);
    for (const call of callsOfExport(file, 'A2AClient.fromCardUrl')) {
      const [url, options] = call.arguments;
      const given: Code =
        options || file.project.settings.a2aLegacyCompat ? helperCall(file, 'clientOptions', options ?? '') : '';
      const method = ['new ', sdkName(file, CLIENT, 'ClientFactory'), '(', given, ').createFromUrl'];
      // With any other path, the well-known one is appended to the card's URL.
      replaceCall(context, call, method, [url ?? '', file.quote('')]);
    }
    const statics = file.members.filter((member) => /^(fromCardUrl|prototype)$/.test(keyOf(member) ?? ''));
    const isOldClient = (node: Node): boolean =>
      file.project.flow.externals(node, A2A).some(({ path }) => path === 'A2AClient');
    const detached = statics.find((member) => !callOf(member) && isOldClient(member.object));
    if (detached) {
      const message =
        'Clients now come from `ClientFactory`, so what this file takes from or puts on `A2AClient` has no effect. Use, or stub, `ClientFactory.prototype.createFromUrl`.';
      context.report(detached, 'blocker', message);
    }
    for (const call of methodCalls(file, OLD, ...REPLYING)) {
      // Code that holds its client as `any` reads `result` and `error` without asking which is there.
      if (file.typed && typeAt(call).loose)
        context.edit(call, ['', call, `.then(${helper(file, 'toResult')}, ${helper(file, 'toRefusal')})`]);
      else context.edit(call, helperCall(file, 'toReply', call));
    }
    for (const call of methodCalls(file, OLD, 'isErrorResponse')) {
      const [reply] = call.arguments;
      context.edit(call, code`(${file.quote('error')} in ${reply ? asOperand(reply) : ''})`);
    }
    for (const call of methodCalls(file, OLD, 'getAgentCard').filter(({ arguments: given }) => given.length > 0))
      context.report(
        call,
        'blocker',
        "`getAgentCard` no longer fetches another agent's card. Use `new DefaultAgentCardResolver().resolve(url, path)`.",
      );

    for (const superClass of extensionsOf(file, 'A2AClient'))
      context.report(
        superClass,
        'blocker',
        '`A2AClient` is gone, and `Client` is built by a factory. Hold a client in this class rather than extending one.',
      );
  },
});
