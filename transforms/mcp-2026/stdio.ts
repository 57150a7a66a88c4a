import { type Code, endOf } from '../kit/edits.js';
import { importsOf } from '../kit/imports/editor.js';
import { objectCode, removeSpan } from '../kit/lists.js';
import { referencesTo } from '../kit/scope.js';
import { fileOf } from '../kit/source-file.js';
import {
  type Call,
  is,
  isWritten,
  keyOf,
  memberOn,
  type Node,
  parentOf,
  receiverOf,
  unwrap,
  userOf,
} from '../kit/syntax.js';
import {
  bindingOf,
  declaratorOf,
  functionOf,
  isAvailableAt,
  soleStatement,
  statementOf,
  statementsIn,
} from './code/blocks.js';
import type { Entry } from './entries.js';
import { planFactory } from './factory/factory.js';
import type { Factory } from './factory/need.js';
import { noFactory, placeOf, Refusal } from './refusal.js';
import { isSdk, STDIO } from './sdk.js';

export interface StdioPlan {
  readonly connect: Call;
  readonly factory: Factory;
  /** The argument to pass on, where the transport is more than the default. */
  readonly transport?: Node;
  /** The statement that declares a default transport and is no longer needed. */
  readonly declaration?: Node;
}

export function planStdio({ transport: made }: Entry, connect: Call): StdioPlan {
  const [argument = made] = connect.arguments;
  const server = receiverOf(connect) ?? connect;
  const { flow } = fileOf(connect).project;
  const foreign = flow
    .sources(argument)
    .some((value) => value.kind === 'external' && !/^(StdioServer)?Transport#$/.test(value.path));
  if (foreign)
    throw new Refusal(
      'transport',
      'This `connect()` also takes other transports. Give stdio a call of its own, to `serveStdio(factory)`',
    );

  const id = bindingOf(unwrap(argument));
  const uses = id ? referencesTo(id) : [];
  const hook = uses.map(memberOn).find((member) => member && isWritten(member) && /^on/.test(keyOf(member) ?? ''));
  if (hook)
    throw new Refusal(
      'transport',
      `\`serveStdio()\` takes over the transport's \`${keyOf(hook)}\` (${placeOf(hook)}). Set it on the server instead`,
    );

  const declarator = id && declaratorOf(id);
  const list = declarator && parentOf(declarator);
  const isOwn =
    declarator?.init === made && uses.length === 1 && is(list, 'VariableDeclaration') && list.declarations.length === 1;
  const declaration = isOwn && statementOf(list) === list ? list : undefined;
  const plain =
    made.arguments.length === 0 &&
    isSdk(made.callee, /^StdioServerTransport$/) &&
    (declaration || unwrap(argument) === made);

  const factory = planFactory({ server, lifetime: 'connection', released: [server] });
  const hidden = factory.needs.find((use) => !isAvailableAt(use, statementOf(connect)));
  if (hidden) throw noFactory(`${placeOf(hidden)} is part of building the server, and is out of reach here`);
  return plain ? { connect, factory, declaration } : { connect, factory, transport: argument };
}

export function writeStdio({ connect, factory, transport, declaration }: StdioPlan): void {
  const file = fileOf(connect);
  const options: Code[] = [];
  if (transport) options.push(file.textOf(transport) === 'transport' ? transport : ['transport: ', transport]);
  // The SDK answers a factory's error with "Internal server error", and tells nobody else.
  if (factory.effects?.mayThrow) options.push('onerror: console.error');
  const serve = importsOf(file).name(STDIO, 'serveStdio');
  const call = [
    serve,
    '(',
    factory.print(file.indentAt(connect), statementOf(connect)),
    options.length > 0 ? [', ', objectCode(file, options)] : '',
    ')',
  ];
  if (declaration) removeSpan(file, declaration);

  const user = userOf(connect);
  const statement = soleStatement(connect);
  const whole = statement?.expression ?? (endsAsyncFunction(user) ? user : undefined);
  const comments = file.commentsIn(connect).filter((comment) => endOf(comment) > endOf(connect.callee));
  const kept = transport ? [] : comments.map((comment) => [comment, '\n', file.indentAt(connect)]);
  if (whole) file.replace(whole, [kept, call, statement ? '' : file.style.semicolon]);
  // `connect()` gave a promise, and this code goes on with it.
  else file.replace(connect, ['Promise.resolve(', kept, 'void ', call, ')']);
}

function endsAsyncFunction(node: Node | undefined): node is Node {
  const fn = node && functionOf(node);
  return is(node, 'ReturnStatement') && fn?.async === true && statementsIn(fn.body).at(-1) === node;
}
