import { isSameValue, readBehind, readsOf } from '../../kit/js/analysis/bindings.js';
import { comparedWith } from '../../kit/js/analysis/comparisons.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { isTestFile } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import {
  CALLS,
  calleeName,
  closest,
  is,
  isCall,
  type Node,
  parentOf,
  userOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { isZod } from '../../mcp/registration.js';
import { codeCaughtAs, isCaughtFromSdk } from '../errors/caught.js';
import { classesOf, guardsOn } from '../errors/guards.js';

type Hit = readonly [node: Node, message: string];

const NO_NUMBER =
  'A timeout or a closed connection no longer has a number. Compare with `SdkErrorCode.RequestTimeout` or `SdkErrorCode.ConnectionClosed`; keep this only for a code that the peer sends.';
const STATUS_MOVED =
  'A Streamable HTTP failure now has its HTTP status in `status`, and a string in `code`. Test `error instanceof SdkHttpError` and read `error.status`.';
const NO_PREFIX =
  'Messages no longer start with `MCP error <code>:` or `Streamable HTTP error:`. Test `code` or `status`, or match the text after the prefix.';
const NO_ZOD_ERROR =
  'A result that fails its schema is no longer a `ZodError`. Test for `SdkError` with `SdkErrorCode.InvalidResult`.';

export const errorDuckTyping = defineRule({
  id: 'mcp-v2/error-duck-typing',
  title: 'An SDK error told by its number, name or text',
  why: "v2's errors have other names, their messages have no prefix, and `code` is a string on all that the SDK raises by itself. A test written for v1's compiles, and never matches.",
  before: "if (error.code === 404 || error.message.includes('MCP error -32001')) reconnect();",
  after: 'if (error.status === 404 || error.code === SdkErrorCode.RequestTimeout) reconnect();',
  run(file, context) {
    const hits = [...testsByNumber(file), ...testsByName(file), ...testsByMessage(file), ...testsForZodError(file)];
    // A failing test points at its own line, so one of each kind is enough there.
    const said = isTestFile(file.path) ? [...new Map(hits.toReversed().map((hit) => [hit[1], hit])).values()] : hits;
    for (const [node, message] of said) context.report(node, 'check', message);
  },
});

const projectMentions = ({ project }: SourceFile, pattern: RegExp): boolean =>
  project.files.some(({ text }) => pattern.test(text));

function testsByNumber(file: SourceFile): Hit[] {
  return file.find('NumericLiteral').flatMap((literal): Hit[] => {
    const sign = parentOf(literal);
    const negative = is(sign, 'UnaryExpression') && sign.operator === '-';
    const local = negative && (literal.value === 32000 || literal.value === 32001);
    const status = !negative && literal.value >= 400 && literal.value < 600;
    const owners =
      local || status
        ? comparedWith(negative ? sign : literal).flatMap((other) => readBehind(other, 'code')?.owner ?? [])
        : [];
    if (local && owners.some((owner) => classesOf(owner).has('McpError') || isUnguardedSdkError(owner))) {
      return [[literal, NO_NUMBER]];
    }
    const readsStatus = (owner: Node): boolean =>
      readsOf(file, 'status').some((read) => isSameValue(read.owner, owner));
    if (
      status &&
      owners.some((owner) => isUnguardedSdkError(owner) && !readsStatus(owner)) &&
      projectMentions(file, /StreamableHTTPClientTransport/)
    ) {
      return [[literal, STATUS_MOVED]];
    }
    return [];
  });
}

/** Caught from the SDK, with no class test on the way. */
const isUnguardedSdkError = (subject: Node): boolean =>
  guardsOn(subject).length === 0 && !classesOf(subject).has('StreamableHTTPError') && isCaughtFromSdk(subject);

const OLD_NAME =
  /^(Mcp|StreamableHTTP|Invalid(Grant|Client|Token|Scope|Request)|UnauthorizedClient|AccessDenied)Error$/;

function testsByName(file: SourceFile): Hit[] {
  const named = file.find('StringLiteral').filter((literal) => {
    const reads = OLD_NAME.test(literal.value)
      ? comparedWith(literal).flatMap((other) => readBehind(other, 'name') ?? [])
      : [];
    if (reads.length === 0 || projectMentions(file, new RegExp(`class ${literal.value}\\b`))) return false;
    return /^(Mcp|Streamable)/.test(literal.value) || reads.some(({ owner }) => isCaughtFromSdk(owner));
  });
  const oauthCodes = readsOf(file, 'errorCode').filter(
    ({ owner }) => isUnguardedSdkError(owner) && ![...classesOf(owner)].some((name) => name.endsWith('Error')),
  );
  return [
    ...named.map(
      (node): Hit => [
        node,
        `No v2 error is named \`${node.value}\`. Test with \`instanceof\` for \`ProtocolError\`, \`SdkError\`, \`SdkHttpError\` or \`OAuthError\`.`,
      ],
    ),
    ...oauthCodes.map(
      ({ node }): Hit => [node, 'An OAuth error now has its code in `code`; `errorCode` is `undefined`.'],
    ),
  ];
}

const SEARCHES = /^(includes|startsWith|indexOf|match|replace|replaceAll|split|RegExp|string(Containing|Matching))$/;

function testsByMessage(file: SourceFile): Hit[] {
  return file.find('StringLiteral', 'TemplateLiteral', 'RegExpLiteral').flatMap((node): Hit[] => {
    const text = file.textOf(node);
    const prefixed = /MCP error(?: -|\W*$| [(\\$])|Streamable HTTP error/.test(text);
    if (!prefixed && !/^\W+Resource \S+ not found/.test(text)) return [];
    const user = userOf(node);
    const searched = isCall(user) && user.arguments[0] === node && SEARCHES.test(calleeName(user) ?? '');
    if (!searched && !is(node, 'RegExpLiteral') && comparedWith(node).length === 0) return [];
    if (prefixed) return [[node, NO_PREFIX]];
    const scope = closest(node, 'CatchClause', 'ExpressionStatement');
    const fromSdk = is(scope, 'CatchClause')
      ? scope.param && isCaughtFromSdk(scope.param)
      : scope && file.textOf(scope).includes('readResource');
    return fromSdk ? [[node, "The SDK's message for an unknown resource is now `Resource not found: <uri>`."]] : [];
  });
}

/** A `ZodError` that only the SDK can have thrown. */
function testsForZodError(file: SourceFile): Hit[] {
  const parses = (code: Node): boolean =>
    within(code, ...CALLS).some((call) => /^parse(Async)?$/.test(calleeName(call) ?? ''));
  return file
    .match('BinaryExpression', { operator: 'instanceof' })
    .filter(({ right }) => sourcesOf(right).some((value) => isZod(value) && value.path.endsWith('ZodError')))
    .filter(({ left }) => isCaughtFromSdk(left) && !codeCaughtAs(left).some(parses))
    .map((node): Hit => [node, NO_ZOD_ERROR]);
}
