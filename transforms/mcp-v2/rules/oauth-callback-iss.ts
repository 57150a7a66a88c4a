import { appendItems } from '../../kit/lists.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf, lookUp, referencesTo } from '../../kit/scope.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  CALLS,
  type Call,
  calleeName,
  is,
  isCall,
  isMember,
  isRepeatable,
  isWritten,
  keyOf,
  type Node,
  receiverOf,
  stringOf,
  unwrap,
  valueAt,
  within,
} from '../../kit/syntax.js';
import { readBehind, resolved } from '../errors/subjects.js';
import { callsTo, exportNameOf } from '../sdk.js';

const TRANSPORTS = ['StreamableHTTPClientTransport', 'SSEClientTransport'];

export const oauthCallbackIss = defineRule({
  id: 'mcp-v2/oauth-callback-iss',
  title: "A sign-in passes on the callback's `iss`",
  why: 'v2 compares the `iss` of the callback with the authorization server that it expects, and throws `IssuerMismatchError` if that server promises one and none is given. Checking `state` is still up to you. Do not show the `error` parameters of a callback that fails this check.',
  before: "await transport.finishAuth(query.get('code'));",
  after: "await transport.finishAuth(query.get('code'), query.get('iss') ?? undefined);",
  security: true,
  run(file) {
    if (isTestFile(file.path)) return;
    for (const call of callsTo(file, TRANSPORTS, 'finishAuth')) {
      const [code, iss] = call.arguments;
      if (!code || iss || is(code, 'SpreadElement') || mayBeQuery(code)) continue;
      addIss(file, call, code, (value) => appendItems(call, value), '`finishAuth(code, iss)`');
    }
    for (const call of file.find(...CALLS).filter(({ arguments: given }) => valueAt(given[1], 'authorizationCode'))) {
      const options = unwrap(call.arguments[1] ?? call);
      const code = valueAt(options, 'authorizationCode');
      if (!code || exportNameOf(call.callee) !== 'auth') continue;
      if (file.project.readsNewSdk && file.project.flow.member(file.project.flow.sources(options), 'iss').length > 0)
        continue;
      if (!valueAt(options, 'iss'))
        addIss(
          file,
          call,
          code,
          (value) => appendItems(options, `iss: ${value}`),
          '`auth(provider, { authorizationCode, iss })`',
        );
    }
  },
});

function addIss(file: SourceFile, call: Call, code: Node, add: (value: string) => void, form: string): void {
  // A review of code that is already on v2 changes nothing, so it has to say so.
  const iss = file.project.readsNewSdk ? undefined : issBeside(code, call);
  if (iss) add(iss);
  else
    file.followUp(
      call,
      'check',
      `Sign-in fails with \`IssuerMismatchError\` at an authorization server that sends \`iss\`. Take \`iss\` from the same callback as the code, and write ${form}.`,
    );
}

function isQuery(node: Node): boolean {
  const values = fileOf(node).project.flow.sources(node);
  const typed = values.some(
    (value) => value.kind === 'external' && /(^URLSearchParams#|\.searchParams)$/.test(value.path),
  );
  return typed || keyOf(resolved(node)) === 'searchParams';
}

/** v2 also takes the callback's whole query. */
function mayBeQuery(node: Node): boolean {
  const file = fileOf(node);
  return file.project.readsNewSdk && (isQuery(node) || !/code|pasted|input|answer/i.test(file.textOf(node)));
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
    isCall(source) && calleeName(source) === 'get' && stringOf(source.arguments[0]) === 'code'
      ? receiverOf(source)
      : undefined;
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
  const declaration = declarationOf(root);
  return (
    is(declaration, 'Identifier') &&
    lookUp(place, root.name, 'value') === declaration &&
    !referencesTo(declaration).some(isWritten)
  );
}
