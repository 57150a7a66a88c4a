import type { Code } from '../../kit/edits.js';
import { defineRule } from '../../kit/rule.js';
import { referencesTo } from '../../kit/scope.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  ancestorsOf,
  annotationOf,
  type Call,
  CLASSES,
  callOf,
  closest,
  is,
  isFunction,
  isMember,
  isWritten,
  keyOf,
  MEMBERS,
  memberOn,
  type Node,
  parentOf,
  within,
} from '../../kit/syntax.js';
import { flavourOf, helper } from '../helpers/helpers.js';
import { isExported } from '../model/call-sites.js';
import { A2A } from '../model/library.js';
import { callsOfExport, exportNameOf, methodCalls } from '../model/shapes.js';
import { typeAt } from '../model/types.js';
import { callCode, sdkName, tight } from '../rewrite.js';
import { isModulePackage } from '../settings.js';
import { CLIENT } from '../targets.js';
import { customTransport } from './imports.js';

const OLD = ['A2AClient'];
const REPLYING = [
  'sendMessage',
  'getTask',
  'cancelTask',
  ...['set', 'get', 'list', 'delete'].map((verb) => `${verb}TaskPushNotificationConfig`),
];

export const syncClient = defineRule({
  id: 'a2a-v1/sync-client',
  title: 'A client is created asynchronously',
  why: '`new A2AClient()` returned at once, and every way to get a 1.x client returns a promise. Where `await` cannot go, the promise is kept and awaited at each use, if they are all in `async` functions.',
  before: 'constructor(url) { this.client = new A2AClient(url); }\nasync ask(p) { return this.client.sendMessage(p); }',
  after:
    'constructor(url) { this.client = createClient(url); }\nasync ask(p) { return toReply((await this.client).sendMessage(p)); }',
});

function canAwaitAt(node: Node): boolean {
  const file = fileOf(node);
  const holder = ancestorsOf(node).find((at) => isFunction(at) || is(at, 'ClassBody'));
  if (holder)
    return (
      isFunction(holder) &&
      holder.async === true &&
      !holder.params.some((param) => within(param, node.type).includes(node))
    );
  return (
    /\.m[jt]s$/.test(file.path) ||
    (isModulePackage(file) && flavourOf(file) !== 'commonjs' && !file.path.endsWith('.cts'))
  );
}

/** The uses of the constant or the property that a new client is kept in, with its declared type, if all are in sight. */
function keptIn(creation: Node): { uses: Node[]; type?: Node } | undefined {
  const user = parentOf(creation);
  if (is(user, 'VariableDeclarator') && is(user.id, 'Identifier'))
    return isExported(user.id) ? undefined : { uses: referencesTo(user.id), type: annotationOf(user.id) };
  const target =
    is(user, 'AssignmentExpression') && isMember(user.left) && is(user.left.object, 'ThisExpression')
      ? user.left
      : user;
  const owner =
    isMember(target) || is(target, 'ClassProperty', 'ClassPrivateProperty') ? closest(creation, ...CLASSES) : undefined;
  if (!owner) return undefined;
  const key = keyOf(target);
  const named = fileOf(creation)
    .project.files.flatMap((file) => file.find(...MEMBERS))
    .filter((member) => keyOf(member) === key && member !== target);
  const own = named.filter((member) => is(member.object, 'ThisExpression') && closest(member, ...CLASSES) === owner);
  const declaration = owner.body.body.find((member) => keyOf(member) === key);
  const usedOutside = named.some(
    (member) =>
      !own.includes(member) &&
      !isWritten(member) &&
      fileOf(member)
        .project.flow.sources(member)
        .some((value) => value.kind === 'external' && value.origin === creation),
  );
  return usedOutside ? undefined : { uses: own, type: declaration && annotationOf(declaration) };
}

function construct(file: SourceFile, creation: Call): void {
  const call = callCode(file, helper(file, 'createClient'), creation.arguments, creation, creation.arguments);
  const kept = keptIn(creation);
  const awaitsLater = kept?.uses.every((use) => memberOn(use) && canAwaitAt(use) && !isWritten(use));
  // At the top of a module, an early `await` would fail before the code that handles the failure has run.
  if (kept && awaitsLater && !(canAwaitAt(creation) && ancestorsOf(creation).some(isFunction))) {
    file.replace(creation, call);
    for (const use of kept.uses) file.wrap(use, '(await ', ')');
    if (kept.type) file.wrap(kept.type, 'Promise<', '>');
    return file.followUp(
      creation,
      'info',
      'This now holds a promise of the client, which is awaited at each use.',
      syncClient,
    );
  }
  if (canAwaitAt(creation))
    return file.replace(creation, memberOn(creation) ? ['(await ', call, ')'] : ['await ', call]);
  file.replace(creation, call);
  file.followUp(
    creation,
    'blocker',
    'This now gives a promise of the client, and `await` cannot go here. Await it where the client is used, or create it in an `async` function.',
    syncClient,
  );
}

export const client = defineRule({
  id: 'a2a-v1/client',
  title: '`A2AClient` gives way to `ClientFactory`',
  why: '`A2AClient` is gone. Its replacement returns bare results and throws errors, so calls go through a helper that gives `{ result }` or `{ error }` as before, and still throws when the network fails.',
  before: 'const client = await A2AClient.fromCardUrl(url);\nconst reply = await client.getTask(params);',
  after:
    "const client = await new ClientFactory(clientOptions()).createFromUrl(url, '');\nconst reply = await toReply(client.getTask(params));",
  run(file) {
    for (const creation of callsOfExport(file, 'A2AClient')) construct(file, creation);
    for (const call of callsOfExport(file, 'A2AClient.fromCardUrl')) {
      const [url, options] = call.arguments;
      const given: Code =
        options || file.project.settings.a2aLegacyCompat
          ? [helper(file, 'clientOptions'), '(', options ?? '', ')']
          : '';
      const method = ['new ', sdkName(file, CLIENT, 'ClientFactory'), '(', given, ').createFromUrl'];
      // With any other path, the well-known one is appended to the card's URL.
      file.replace(call, callCode(file, method, [url ?? '', file.quote('')], call, call.arguments));
    }
    const statics = file.find(...MEMBERS).filter((member) => /^(fromCardUrl|prototype)$/.test(keyOf(member) ?? ''));
    const isOldClient = (node: Node): boolean =>
      file.project.flow.externals(node, A2A).some(({ path }) => path === 'A2AClient');
    const detached = statics.find((member) => !callOf(member) && isOldClient(member.object));
    if (detached) {
      const message =
        'Clients now come from `ClientFactory`, so what this file takes from or puts on `A2AClient` has no effect. Use, or stub, `ClientFactory.prototype.createFromUrl`.';
      file.followUp(detached, 'blocker', message);
    }
    for (const call of methodCalls(file, OLD, ...REPLYING)) {
      // Code that holds its client as `any` reads `result` and `error` without asking which is there.
      if (file.typed && typeAt(call).loose)
        file.wrap(call, '', `.then(${helper(file, 'toResult')}, ${helper(file, 'toRefusal')})`);
      else file.wrap(call, `${helper(file, 'toReply')}(`, ')');
    }
    for (const call of methodCalls(file, OLD, 'isErrorResponse'))
      file.replace(call, ['(', file.quote('error'), ' in ', call.arguments[0] ? tight(call.arguments[0]) : '', ')']);
    for (const call of methodCalls(file, OLD, 'getAgentCard').filter(({ arguments: given }) => given.length > 0))
      file.followUp(
        call,
        'blocker',
        "`getAgentCard` no longer fetches another agent's card. Use `new DefaultAgentCardResolver().resolve(url, path)`.",
      );
    for (const call of methodCalls(file, OLD, 'callExtensionMethod'))
      file.followUp(
        call,
        'blocker',
        '`callExtensionMethod` is gone. Post the JSON-RPC request to the agent yourself.',
        customTransport,
      );
    for (const { superClass } of file.find(...CLASSES))
      if (superClass && exportNameOf(superClass) === 'A2AClient')
        file.followUp(
          superClass,
          'blocker',
          '`A2AClient` is gone, and `Client` is built by a factory. Hold a client in this class rather than extending one.',
        );
  },
});
