import { type Code, code, endOf, join, startOf } from '../../kit/edits.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { is, type Node, unwrap } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { statementOf } from '../../kit/js/syntax/statements.js';
import { entryCallCode } from '../factory/print.js';
import { hasBlankLine } from '../rewrite/blank-lines.js';
import { blockCode, copiedCode, insertAbove, removeStatement, replaceMoved } from '../rewrite/move.js';
import { NODE, SERVER } from '../sdk.js';
import { reserveName } from '../syntax/bindings.js';
import type { Fork, Replacement } from './plan.js';
import { ANY_SIZE, forbiddenWhen } from './transport-options.js';

/** Declares the handler above a statement, and gives the code that calls it. */
function declareHandler(
  context: RuleContext,
  route: Replacement | Fork,
  place: Node,
  settings: string[],
): { declaration: Code; callee: string } {
  const file = fileOf(route.handle);
  const imports = importsOf(file);
  const made = entryCallCode(context, imports.name(SERVER, 'createMcpHandler'), route.factory, place, place, settings);
  const name = reserveName([file], 'mcp', 'mcpHandler', 'handleMcp');
  const isNode = route.entry.kind === 'node';
  const handler = isNode ? [imports.name(NODE, 'toNodeHandler'), '(', made, ')'] : made;
  return { declaration: [`const ${name} = `, handler, file.style.semicolon], callee: isNode ? name : `${name}.fetch` };
}

export function writeReplacement(context: RuleContext, route: Replacement): void {
  const { handle, once, removed } = route;
  const place = once ?? statementOf(handle);
  const { declaration, callee } = declareHandler(context, route, place, []);
  insertAbove(context, place, declaration, once !== undefined);
  for (const statement of removed) removeStatement(context, statement);
  context.edit(handle.callee, callee);
}

export function writeFork(context: RuleContext, route: Fork): void {
  const { routeFn, handle, once, point } = route;
  const file = fileOf(handle);
  const isExpression = point === routeFn.fn.body;
  const indent = file.indentAt(point) + (isExpression ? file.style.indent : '');
  const settings = [`legacy: ${file.quote('reject')}`];
  if (route.options.takesAnyBody && route.entry.kind === 'web') settings.push(`maxRequestBodySize: ${ANY_SIZE}`);
  const { declaration, callee } = declareHandler(context, route, once ?? point, settings);
  if (once) insertAbove(context, once, declaration, true);
  if (!routeFn.fn.async) context.edit(file.at(startOf(routeFn.fn)), 'async ');
  if (route.entry.kind === 'web' && !route.returned) {
    if (!once) insertAbove(context, point, declaration, false);
    const other = [callee, copiedCode(file, { start: handle.callee.end, end: handle.end }, indent)];
    const inner = `\n${indent}${file.style.indent}`;
    return context.edit(handle, ['(', isLegacyCode(route), inner, '? ', handle, inner, ': ', other, ')']);
  }
  const lines = route.entry.kind === 'node' ? nodeFork(context, route, callee, indent) : webFork(route, callee, indent);
  const fork = join([...(once ? [] : [declaration]), ...lines], `\n${indent}`);

  if (isExpression)
    context.edit(point, blockCode(file, file.indentAt(point), [fork, ['return ', point, file.style.semicolon]]));
  else insertAbove(context, point, fork, hasBlankLine(file, routeFn.fn));
}

const ifStatement = (file: SourceFile, indent: string, test: Code, lines: readonly Code[]): Code =>
  code`if (${test}) ${blockCode(file, indent, lines)}`;

const operandOf = (text: string): string => (/^[\w$.]+$/.test(text) ? text : `(${text})`);

function nodeFork(context: RuleContext, route: Fork, callee: string, indent: string): Code[] {
  const { routeFn, handle, options, body: source } = route;
  const file = fileOf(handle);
  const { semicolon } = file.style;
  const imports = importsOf(file);
  const inner = indent + file.style.indent;
  const [req = '', res = ''] = handle.arguments.map((argument) => file.textOf(argument));
  const written = source.parsed && file.textOf(source.parsed);
  const request = reserveName([file], 'request', 'webRequest');
  const parsed = source.reads || !written ? reserveName([file], 'body', 'parsedBody') : written;
  const given = source.reads === 'expression' ? parsed : written;
  for (const call of source.reads ? routeFn.handles : []) {
    const [, second, third] = call.arguments;
    if (third) replaceMoved(context, file, third, parsed);
    else if (second) context.edit(file.at(endOf(second)), `, ${parsed}`);
  }

  const leave = `return${semicolon}`;
  const refusals = forbiddenWhen(file, options, (name) => `${operandOf(req)}.headers.${name}`, inner).map((test) =>
    ifStatement(file, inner, test, [`${operandOf(res)}.writeHead(403).end()${semicolon}`, leave]),
  );
  const isLegacy = `(await ${imports.name(SERVER, 'isLegacyRequest')}(${request}, ${parsed}))`;
  return [
    ...(source.reads === 'expression' && source.parsed
      ? [[`const ${parsed} = `, copiedCode(file, source.parsed, indent), semicolon]]
      : []),
    // A malformed Host header makes the conversion throw. Such a request takes the old path, as it always has.
    `const ${request} = await ${imports.name(NODE, 'toWebRequest')}(${[req, ...bodyArguments(route, given)].join(', ')}).catch(() => undefined)${semicolon}`,
    ...(source.reads === 'stream'
      ? [`const ${parsed} = await ${request}?.json().catch(() => undefined)${semicolon}`]
      : []),
    ifStatement(
      file,
      indent,
      `${request} && ${source.reads === 'stream' ? `${parsed} !== undefined && ` : ''}!${isLegacy}`,
      [...refusals, `await ${callee}(${req}, ${res}, ${parsed})${semicolon}`, leave],
    ),
  ];
}

/** What follows a request that the SDK is to look into: its parsed body, and how much it may read without one. */
function bodyArguments({ handle, options, body }: Fork, parsed: string | undefined): string[] {
  const { pad } = fileOf(handle).style;
  if (!options.takesAnyBody || (parsed && body.reads !== 'stream')) return parsed ? [parsed] : [];
  return [parsed ?? 'undefined', `{${pad}maxRequestBodySize: ${ANY_SIZE}${pad}}`];
}

function isLegacyCode(route: Fork): string {
  const { handle, body } = route;
  const file = fileOf(handle);
  const given = [
    file.textOf(handle.arguments[0] ?? handle),
    ...bodyArguments(route, body.parsed && file.textOf(body.parsed)),
  ];
  return `(await ${importsOf(file).name(SERVER, 'isLegacyRequest')}(${given.join(', ')}))`;
}

function webFork(route: Fork, callee: string, indent: string): Code[] {
  const { handle, options, returned: value = handle } = route;
  const file = fileOf(handle);
  const { semicolon } = file.style;
  const inner = indent + file.style.indent;
  const request = file.textOf(handle.arguments[0] ?? handle);

  const header = (name: string): string => `${request}.headers.get(${file.quote(name)})`;
  const refusal = ['return new Response(null, ', objectCode(file, ['status: 403']), ')', semicolon];
  const refusals = forbiddenWhen(file, options, header, inner).map((test) => ifStatement(file, inner, test, [refusal]));

  const whole = is(unwrap(value), 'AwaitExpression') && endOf(value) === endOf(handle) ? handle : value;
  const response = [
    copiedCode(file, { start: whole.start, end: handle.start }, inner),
    callee,
    copiedCode(file, { start: handle.callee.end, end: whole.end }, inner),
  ];

  return [ifStatement(file, indent, `!${isLegacyCode(route)}`, [...refusals, ['return ', response, semicolon]])];
}
