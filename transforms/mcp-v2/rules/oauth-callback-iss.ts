import { readBehind, resolved } from '../../kit/js/analysis/bindings.js';
import { externalPathOf, sourcesOf, valuesAt } from '../../kit/js/analysis/origins.js';
import { appendItems } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { receiverIfCalled } from '../../kit/js/syntax/chains.js';
import {
  type Call,
  calleeName,
  is,
  isCall,
  isMember,
  isRepeatable,
  keyOf,
  type Node,
  stringOf,
  unwrap,
  valueAt,
  within,
} from '../../kit/js/syntax/nodes.js';
import { lookUp } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { bindingOf, writesTo } from '../../kit/js/syntax/variables.js';
import { isTestFile } from '../../kit/migration.js';
import { versionsFor } from '../sdk.js';

const TRANSPORTS = ['StreamableHTTPClientTransport', 'SSEClientTransport'];

export const oauthCallbackIss = defineRule({
  id: 'mcp-v2/oauth-callback-iss',
  title: "A sign-in passes on the callback's `iss`",
  why: 'v2 compares the `iss` of the callback with the authorization server that it expects, and throws `IssuerMismatchError` if that server promises one and none is given. Checking `state` is still up to you. Do not show the `error` parameters of a callback that fails this check.',
  before: "await transport.finishAuth(query.get('code'));",
  after: "await transport.finishAuth(query.get('code'), query.get('iss') ?? undefined);",
  security: true,
  runsIn: 'both',
  run(file, context) {
    if (isTestFile(file.path)) return;

    const sdk = versionsFor(file.project);
    for (const call of sdk.callsTo(file, TRANSPORTS, 'finishAuth')) {
      const [code, iss] = call.arguments;
      if (!code || iss || is(code, 'SpreadElement') || mayBeQuery(code)) continue;
      addIss(context, call, code);
    }
    for (const call of sdk.callsOf(file, 'auth')) {
      const options = unwrap(call.arguments[1] ?? call);
      const code = valueAt(options, 'authorizationCode');
      if (file.project.purpose === 'review' && valuesAt(options, 'iss').length > 0) continue;
      if (code && sdk.exportNameOf(call.callee) && !valueAt(options, 'iss')) addIss(context, call, code, options);
    }
  },
});

/** `iss` goes among the options of `auth()`, or else last in the call. */
function addIss(context: RuleContext, call: Call, code: Node, options?: Node): void {
  const form = options ? '`auth(provider, { authorizationCode, iss })`' : '`finishAuth(code, iss)`';
  // A review of code that is already on v2 changes nothing, so it has to say so.
  const iss = fileOf(call).project.purpose === 'review' ? undefined : issBeside(code, call);
  if (iss) appendItems(context, options ?? call, options ? `iss: ${iss}` : iss);
  else
    context.report(
      call,
      'check',
      `Sign-in fails with \`IssuerMismatchError\` at an authorization server that sends \`iss\`. Take \`iss\` from the same callback as the code, and write ${form}.`,
    );
}

function isQuery(node: Node): boolean {
  const typed = sourcesOf(node).some((value) => /(^URLSearchParams#|\.searchParams)$/.test(externalPathOf(value)));
  return typed || keyOf(resolved(node)) === 'searchParams';
}

/** v2 also takes the callback's whole query. */
function mayBeQuery(node: Node): boolean {
  const file = fileOf(node);
  return file.project.purpose === 'review' && (isQuery(node) || !/code|pasted|input|answer/i.test(file.textOf(node)));
}

/** The expression for `iss`, where the code is read from a query that can be read again at the call. */
function issBeside(code: Node, call: Call): string | undefined {
  const file = fileOf(call);
  let source = resolved(code);
  if (
    is(source, 'LogicalExpression') &&
    source.operator !== '&&' &&
    /^(['"]{2}|undefined)$/.test(file.textOf(source.right))
  )
    source = resolved(source.left);
  const getter =
    isCall(source) && stringOf(source.arguments[0]) === 'code' ? receiverIfCalled(source, /^get$/) : undefined;
  if (getter && isQuery(getter) && isSameAt(getter, call))
    return `${file.textOf(getter)}.get(${file.quote('iss')}) ?? undefined`;

  // Express and Fastify parse the query into an object, where a repeated parameter is an array.
  const query = unwrap(readBehind(code, 'code')?.owner ?? code);
  if (!isMember(query) || keyOf(query) !== 'query' || !isSameAt(query, call)) return undefined;
  const iss = `${file.textOf(query)}.iss`;
  return `typeof ${iss} === ${file.quote('string')} ? ${iss} : undefined`;
}

function isSameAt(expression: Node, place: Node): boolean {
  const [root] = within(expression, 'Identifier');
  // `new URL(href).searchParams` reads the same each time.
  const parsed = isMember(expression) ? expression.object : expression;
  if (is(parsed, 'NewExpression') && /^URL(SearchParams)?$/.test(calleeName(parsed) ?? ''))
    return parsed.arguments.every((part) => stringOf(part) !== undefined || isSameAt(part, place));
  if (!root || !isRepeatable(expression) || fileOf(expression).textOf(expression).includes('?.')) return false;
  const id = bindingOf(root);
  return id !== undefined && lookUp(place, root.name, 'value') === id && writesTo(id).length === 0;
}
