import { type Code, endOf, join, startOf } from '../../kit/edits.js';
import { importsOf } from '../../kit/imports/editor.js';
import { objectCode } from '../../kit/lists.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import { is, type Node, unwrap } from '../../kit/syntax.js';
import { newName, statementOf } from '../code/blocks.js';
import { body, copied, insertAbove, remove, supplant } from '../code/move.js';
import { NODE, SERVER } from '../sdk.js';

import { forbiddenWhen } from './options.js';
import type { Fork, Replacement } from './plan.js';

/** Declares the handler above a statement, and gives the code that calls it. */
function declareHandler(
  route: Replacement | Fork,
  place: Node,
  settings: readonly string[],
): { declaration: Code; callee: string } {
  const file = fileOf(route.handle);
  const imports = importsOf(file);
  const all = [...settings, ...(route.factory.effects?.mayThrow ? ['onerror: console.error'] : [])];
  const factory = route.factory.print(file.indentAt(place), place);
  const made = [
    imports.name(SERVER, 'createMcpHandler'),
    '(',
    factory,
    all.length > 0 ? [', ', objectCode(file, all)] : '',
    ')',
  ];
  const name = newName([file], 'mcp', 'mcpHandler', 'handleMcp');
  const isNode = route.entry.kind === 'node';
  return {
    declaration: [
      `const ${name} = `,
      isNode ? [imports.name(NODE, 'toNodeHandler'), '(', made, ')'] : made,
      file.style.semicolon,
    ],
    callee: isNode ? name : `${name}.fetch`,
  };
}

export function writeReplacement(route: Replacement): void {
  const { handle, once, removed } = route;
  const file = fileOf(handle);
  const place = once ?? statementOf(handle);
  const { declaration, callee } = declareHandler(route, place, []);
  insertAbove(place, declaration, once !== undefined);
  for (const statement of removed) remove(statement);
  file.replace(handle.callee, callee);
}

export function writeFork(route: Fork): void {
  const { host, handle, once, point } = route;
  const file = fileOf(handle);
  const isExpression = point === host.fn.body;
  const indent = file.indentAt(point) + (isExpression ? file.style.indent : '');
  const { declaration, callee } = declareHandler(route, once ?? point, [`legacy: ${file.quote('reject')}`]);
  if (once) insertAbove(once, declaration, true);
  if (!host.fn.async) file.insert(startOf(host.fn), 'async ');
  if (route.entry.kind === 'web' && !route.returned) {
    if (!once) insertAbove(point, declaration, false);
    const other = [callee, copied(file, { start: handle.callee.end, end: handle.end }, indent)];
    const inner = `\n${indent}${file.style.indent}`;
    return file.replace(handle, ['(', webTest(route), inner, '? ', handle, inner, ': ', other, ')']);
  }
  const lines = (route.entry.kind === 'node' ? nodeFork : webFork)(route, callee, indent);
  const fork = join([...(once ? [] : [declaration]), ...lines], `\n${indent}`);

  if (isExpression)
    file.replace(point, body(file, file.indentAt(point), [fork, ['return ', point, file.style.semicolon]]));
  else insertAbove(point, fork, /\n\s*\n/.test(file.textOf(host.fn)));
}

const block = (file: SourceFile, indent: string, test: Code, lines: readonly Code[]): Code => [
  'if (',
  test,
  ') ',
  body(file, indent, lines),
];

function nodeFork({ host, handle, options, body: source }: Fork, callee: string, indent: string): Code[] {
  const file = fileOf(handle);
  const { semicolon } = file.style;
  const imports = importsOf(file);
  const inner = indent + file.style.indent;
  const [req = '', res = ''] = handle.arguments.map((argument) => file.textOf(argument));
  const written = source.parsed && file.textOf(source.parsed);
  const request = newName([file], 'request', 'webRequest');
  const parsed = source.reads || !written ? newName([file], 'body', 'parsedBody') : written;
  const given = source.reads === 'expression' ? parsed : written;
  if (source.reads) {
    for (const {
      arguments: [, second, third],
    } of host.handles) {
      if (third) supplant(file, third, parsed);
      else if (second) file.insert(endOf(second), `, ${parsed}`);
    }
  }

  const leave = `return${semicolon}`;
  const operand = /^[\w$.]+$/.test(req) ? req : `(${req})`;
  const refusals = forbiddenWhen(file, options, (name) => `${operand}.headers.${name}`, inner).map((test) =>
    block(file, inner, test, [`${/^[\w$.]+$/.test(res) ? res : `(${res})`}.writeHead(403).end()${semicolon}`, leave]),
  );
  const isLegacy = `(await ${imports.name(SERVER, 'isLegacyRequest')}(${request}, ${parsed}))`;
  return [
    ...(source.reads === 'expression' && source.parsed
      ? [[`const ${parsed} = `, copied(file, source.parsed, indent), semicolon]]
      : []),
    // A malformed Host header makes the conversion throw. Such a request takes the old path, as it always has.
    `const ${request} = await ${imports.name(NODE, 'toWebRequest')}(${req}${given ? `, ${given}` : ''}).catch(() => undefined)${semicolon}`,
    ...(source.reads === 'stream'
      ? [`const ${parsed} = await ${request}?.json().catch(() => undefined)${semicolon}`]
      : []),
    block(file, indent, `${request} && ${source.reads === 'stream' ? `${parsed} !== undefined && ` : ''}!${isLegacy}`, [
      ...refusals,
      `await ${callee}(${req}, ${res}, ${parsed})${semicolon}`,
      leave,
    ]),
  ];
}

function webTest({ handle, body: { parsed } }: Fork): string {
  const file = fileOf(handle);
  const given = [handle.arguments[0] ?? handle, ...(parsed ? [parsed] : [])].map((node) => file.textOf(node));
  return `(await ${importsOf(file).name(SERVER, 'isLegacyRequest')}(${given.join(', ')}))`;
}

function webFork(route: Fork, callee: string, indent: string): Code[] {
  const { handle, options, returned: value = handle } = route;
  const file = fileOf(handle);
  const { semicolon } = file.style;
  const inner = indent + file.style.indent;
  const request = file.textOf(handle.arguments[0] ?? handle);

  const refusals = forbiddenWhen(file, options, (name) => `${request}.headers.get(${file.quote(name)})`, inner).map(
    (test) =>
      block(file, inner, test, [['return new Response(null, ', objectCode(file, ['status: 403']), ')', semicolon]]),
  );

  const whole = is(unwrap(value), 'AwaitExpression') && endOf(value) === endOf(handle) ? handle : value;
  const response = [
    copied(file, { start: whole.start, end: handle.start }, inner),
    callee,
    copied(file, { start: handle.callee.end, end: whole.end }, inner),
  ];

  return [block(file, indent, `!${webTest(route)}`, [...refusals, ['return ', response, semicolon]])];
}
