import { type Code, endOf, startOf } from '../kit/edits.js';
import { importsOf } from '../kit/imports/editor.js';
import { objectCode } from '../kit/lists.js';
import { referencesTo } from '../kit/scope.js';
import { fileOf } from '../kit/source-file.js';
import { type Call, is, isWritten, keyOf, memberOn, type Node, parentOf, unwrap, userOf } from '../kit/syntax.js';
import {
  bindingOf,
  declaratorOf,
  functionOf,
  isAvailableAt,
  newName,
  soleStatement,
  statementOf,
  statementsIn,
} from './code/blocks.js';
import { body, bottomOf, insertAbove, remove } from './code/move.js';
import type { Entry } from './entries.js';
import { planFactory } from './factory/factory.js';
import type { Factory } from './factory/need.js';
import { connectedBy } from './factory/wrapper.js';
import { noFactory, placeOf, Refusal } from './refusal.js';
import { isSdk, STDIO } from './sdk.js';

export interface StdioPlan {
  readonly connect: Call;
  readonly factory: Factory;
  /** The argument to pass on, where the transport is more than the default. */
  readonly transport?: Node;
  /** The statement that declares a default transport and is no longer needed. */
  readonly declaration?: Node;
  /** The transport's callbacks that are set before it is connected. */
  readonly hooks: readonly string[];
}

export function planStdio({ transport: made }: Entry, connect: Call): StdioPlan {
  const [argument = made] = connect.arguments;
  const connected = connectedBy(connect);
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
  const hooks = uses
    .flatMap((use) => memberOn(use) ?? [])
    .filter((member) => isWritten(member) && /^on/.test(keyOf(member) ?? ''))
    .filter((member) => functionOf(member) !== functionOf(connect) || startOf(member) < startOf(connect));
  if (hooks[0] && soleStatement(connect) !== statementOf(connect))
    throw new Refusal(
      'transport',
      `\`serveStdio()\` takes over the transport's \`${keyOf(hooks[0])}\` (${placeOf(hooks[0])}). Set it on the server instead`,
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

  const factory = planFactory({ ...connected, lifetime: 'connection', released: [connected.server] });
  const hidden = factory.needs.find((use) => !isAvailableAt(use, statementOf(connect)));
  if (hidden) throw noFactory(`${placeOf(hidden)} is part of building the server, and is out of reach here`);
  return {
    connect,
    factory,
    hooks: [...new Set(hooks.flatMap((hook) => keyOf(hook) ?? []))],
    ...(plain ? { declaration } : { transport: argument }),
  };
}

export function writeStdio({ connect, factory, transport, declaration, hooks }: StdioPlan): void {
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
  if (declaration) remove(declaration);
  for (const hook of transport ? hooks : [])
    keepHook(statementOf(connect), `${file.textOf(transport ?? connect)}.${hook}`, hook);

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

/** `connect()` called a transport's earlier callback before its own. `serveStdio()` overwrites it. */
function keepHook(statement: Node, slot: string, hook: string): void {
  const file = fileOf(statement);
  const { semicolon } = file.style;
  const indent = file.indentAt(statement);
  const event = hook.charAt(2).toUpperCase() + hook.slice(3);
  const [own, sdk] = [newName([file], `ownOn${event}`), newName([file], `sdkOn${event}`)];
  const passed = hook === 'onclose' ? '()' : '(...args)';
  const both = body(file, indent, [`${own}?.${passed}${semicolon}`, `${sdk}?.${passed}${semicolon}`]);
  insertAbove(statement, `const ${own} = ${slot}${semicolon}`, false);
  file.insert(bottomOf(statement), [
    `\n${indent}const ${sdk} = ${slot}${semicolon}\n${indent}${slot} = ${passed} => `,
    both,
    semicolon,
  ]);
}
