import { type Code, endOf, join } from '../../kit/edits.js';
import { appendItems, lineEndAfter } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  type Call,
  calleeName,
  is,
  isCall,
  isRepeatable,
  isUndefined,
  MEMBERS,
  type Node,
  parentOf,
  valueAt,
} from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { mayBeUndefined } from '../model/narrowed.js';
import { callsOfExport, claimOf, exportNameOf } from '../model/shapes.js';
import { sdkName, styled, tight } from '../rewrite.js';
import { COMPAT } from '../targets.js';

const TAKE_THE_FLAG = [
  'agentCardHandler',
  'jsonRpcHandler',
  'restHandler',
  'DefaultAgentCardResolver',
  'JsonRpcTransportFactory',
  'RestTransportFactory',
  'GrpcTransportFactory',
];

function setFlag(file: SourceFile, call: Call): void {
  const flag = styled(file, 'legacyCompat: { enabled: true }');
  const { pad } = file.style;
  const [options] = call.arguments;
  if (is(options, 'ObjectExpression')) appendItems(options, flag);
  else if (options) file.replace(options, [`{${pad}...`, tight(options), `, ${flag}${pad}}`]);
  else file.replace({ start: endOf(call.callee), end: call.end }, `({${pad}${flag}${pad}})`);
}

function rewriteClients(file: SourceFile): void {
  for (const member of file.find(...MEMBERS)) {
    const name =
      is(member.property, 'Identifier', 'StringLiteral') && /default/.test(file.textOf(member.property))
        ? exportNameOf(member)
        : undefined;
    if (name === 'ClientFactoryOptions.default') file.replace(member, `${helper(file, 'clientOptions')}()`);
    if (name === 'AgentCardResolver.default') file.replace(member, `${helper(file, 'createCardResolver')}()`);
  }
  for (const call of callsOfExport(file, 'ClientFactory').filter(({ arguments: given }) => given.length === 0))
    file.replace({ start: endOf(call.callee), end: call.end }, `(${helper(file, 'clientOptions')}())`);
  for (const literal of file.find('ObjectExpression')) {
    const user = parentOf(literal);
    const overrides =
      (isCall(user) && calleeName(user) === 'createFrom') ||
      literal.properties.some((item) => is(item, 'SpreadElement'));
    if (
      claimOf(literal)?.shape === 'ClientFactoryOptions' &&
      valueAt(literal, 'transports') &&
      !valueAt(literal, 'cardResolver') &&
      !overrides
    )
      appendItems(literal, `cardResolver: ${helper(file, 'createCardResolver')}()`);
  }
}

/** Whether a card may offer push notifications: only one whose literals all leave them off is sure not to. */
function mayPush(card: Node): boolean {
  const { flow } = fileOf(card).project;
  const cards = flow.sources(card).filter(({ kind }) => kind === 'written');
  const flags = flow.member(flow.member(cards, 'capabilities'), 'pushNotifications');
  return (
    cards.length === 0 ||
    flags.some((value) => value.kind !== 'written' || !is(value.node, 'BooleanLiteral') || value.node.value)
  );
}

/** The default sender posts 1.0 bodies even to webhooks that were registered over 0.3. */
function rewritePushSender(file: SourceFile, call: Call): void {
  const [card, , , , store, sender] = call.arguments;
  if (!card || (sender && !isUndefined(sender)) || !mayPush(card)) return;
  const { length } = call.arguments;
  if (call.arguments.some((argument) => is(argument, 'SpreadElement')) || length < 3) {
    const message =
      'The default push sender posts 1.0 bodies to 0.3 webhooks. Pass a push store and `createLegacyAwarePushNotificationSender(store)` as the fifth and sixth arguments.';
    return file.followUp(call, 'check', message);
  }
  const hasStore = store !== undefined && !isUndefined(store);
  if (hasStore && isRepeatable(store)) {
    const made = [sdkName(file, `${COMPAT}/server`, 'createLegacyAwarePushNotificationSender'), '(', store, ')'];
    const optional: Code = mayBeUndefined(store) ? [store, ' && ', made] : made;
    return sender ? file.replace(sender, optional) : appendItems(call, optional);
  }
  const pair = ['...', helper(file, 'pushStoreAndSender'), '(', hasStore ? store : '', ')'];
  if (store) file.replace({ start: store.start, end: (sender ?? store).end }, [pair]);
  else appendItems(call, ...(length === 3 ? ['undefined'] : []), pair);
}

function rewriteGrpc(file: SourceFile, service: Call): void {
  const registration = parentOf(service);
  const statement = registration && parentOf(registration);
  if (
    !isCall(registration) ||
    calleeName(registration) !== 'addService' ||
    !is(statement, 'ExpressionStatement') ||
    !is(parentOf(statement), 'BlockStatement', 'Program')
  )
    return file.followUp(
      service,
      'check',
      'This serves only 1.x callers. For 0.3 callers, also register `LegacyA2AService` with `legacyGrpcService`.',
    );
  const [definition, create] = ['LegacyA2AService', 'legacyGrpcService'].map((name) =>
    sdkName(file, `${COMPAT}/server/grpc`, name),
  );
  const twin = [
    registration.callee,
    `(${definition}, ${create}(`,
    join(service.arguments, ', '),
    `))${file.style.semicolon}`,
  ];
  file.insert(lineEndAfter(file, statement), ['\n', file.indentAt(statement), twin]);
}

export const legacyCompat = defineRule({
  id: 'a2a-v1/legacy-compat',
  title: 'Peers on protocol 0.3 keep working',
  why: '1.x speaks only protocol 1.0 unless told otherwise, and agents upgrade one at a time. Handlers, card resolvers, transports, gRPC services and push senders each have their own switch. Set `a2aLegacyCompat: false` to leave them off.',
  before: 'app.use(jsonRpcHandler({ requestHandler, userBuilder }));\nconst factory = new ClientFactory();',
  after:
    'app.use(jsonRpcHandler({ requestHandler, userBuilder, legacyCompat: { enabled: true } }));\nconst factory = new ClientFactory(clientOptions());',
  run(file) {
    if (!file.project.settings.a2aLegacyCompat) return;
    for (const call of callsOfExport(file, ...TAKE_THE_FLAG)) setFlag(file, call);
    rewriteClients(file);
    const supers = file
      .find('CallExpression')
      .filter(({ callee }) => is(callee, 'Super') && exportNameOf(callee) === 'DefaultRequestHandler');
    for (const call of [...callsOfExport(file, 'DefaultRequestHandler'), ...supers]) rewritePushSender(file, call);
    for (const call of callsOfExport(file, 'DefaultPushNotificationSender'))
      file.replace(
        { start: call.start, end: call.callee.end },
        sdkName(file, `${COMPAT}/server`, 'createLegacyAwarePushNotificationSender'),
      );
    for (const call of callsOfExport(file, 'grpcService')) rewriteGrpc(file, call);
  },
});
