import { type Code, endOf } from '../../kit/edits.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { is, type Node, userOf } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { functionOf, soleStatement, statementOf, statementsIn } from '../../kit/js/syntax/statements.js';
import { entryCallCode } from '../factory/print.js';
import { blockCode, bottomOf, insertAbove, removeStatement } from '../rewrite/move.js';
import { STDIO } from '../sdk.js';
import { reserveName } from '../syntax/bindings.js';
import type { StdioPlan } from './plan.js';

export function writeStdio(context: RuleContext, { connect, factory, transport, declaration, hooks }: StdioPlan): void {
  const file = fileOf(connect);
  const options: Code[] = [];
  if (transport) options.push(file.textOf(transport) === 'transport' ? transport : ['transport: ', transport]);
  const serve = importsOf(file).name(STDIO, 'serveStdio');
  const call = entryCallCode(context, serve, factory, connect, statementOf(connect), options);
  if (declaration) removeStatement(context, declaration);
  for (const hook of transport ? hooks : [])
    keepHook(context, statementOf(connect), `${file.textOf(transport ?? connect)}.${hook}`, hook);

  const user = userOf(connect);
  const statement = soleStatement(connect);
  const whole = statement?.expression ?? (endsAsyncFunction(user) ? user : undefined);
  const comments = file.commentsIn(connect).filter((comment) => endOf(comment) > endOf(connect.callee));
  const kept = transport ? [] : comments.map((comment) => [comment, '\n', file.indentAt(connect)]);
  if (whole) context.edit(whole, [kept, call, statement ? '' : file.style.semicolon]);
  // `connect()` gave a promise, and this code goes on with it.
  else context.edit(connect, ['Promise.resolve(', kept, 'void ', call, ')']);
}

function endsAsyncFunction(node: Node | undefined): node is Node {
  const fn = node && functionOf(node);
  return is(node, 'ReturnStatement') && fn?.async === true && statementsIn(fn.body).at(-1) === node;
}

/** `connect()` called a transport's earlier callback before its own. `serveStdio()` overwrites it. */
function keepHook(context: RuleContext, statement: Node, slot: string, hook: string): void {
  const file = fileOf(statement);
  const { semicolon } = file.style;
  const indent = file.indentAt(statement);
  const event = hook.charAt(2).toUpperCase() + hook.slice(3);
  const [own, sdk] = [reserveName([file], `ownOn${event}`), reserveName([file], `sdkOn${event}`)];
  const passed = hook === 'onclose' ? '()' : '(...args)';
  const both = blockCode(file, indent, [`${own}?.${passed}${semicolon}`, `${sdk}?.${passed}${semicolon}`]);
  insertAbove(context, statement, `const ${own} = ${slot}${semicolon}`, false);
  context.edit(file.at(bottomOf(statement)), [
    `\n${indent}const ${sdk} = ${slot}${semicolon}\n${indent}${slot} = ${passed} => `,
    both,
    semicolon,
  ]);
}
