import { type FieldRead, readBehind, readsOf } from '../../kit/js/analysis/bindings.js';
import { comparedWith } from '../../kit/js/analysis/comparisons.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { wrapInOperation } from '../../kit/js/rewrite/expressions.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { CALLS, calleeName, isMember, isRepeatable, type Node, unwrap, within } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { isZod } from '../../mcp/registration.js';
import { SCOPE } from '../../mcp/targets.js';
import { codeCaughtAs, isCaughtFromSdk } from '../errors/caught.js';
import { classesOf, guardsOn } from '../errors/guards.js';
import { keepErrors } from '../errors/kept.js';
import { escapingCodes, numberedCodes, textsSought } from '../errors/reliance.js';
import { isUnguardedSdkError, statusReads } from '../errors/statuses.js';

type Hit = readonly [node: Node, message: string];

const NO_NUMBER =
  'A timeout or a closed connection no longer has a number, and -32002 with a `uri` arrives as `ResourceNotFoundError`. Compare with `SdkErrorCode.RequestTimeout` or `SdkErrorCode.ConnectionClosed`, or test for that class.';
const STRING_CODE =
  'For a timeout or a closed connection this code is now a string, such as `REQUEST_TIMEOUT`. Map it where a JSON-RPC number is needed.';
const NO_PREFIX = 'Messages no longer start with `Streamable HTTP error:`. Test for `SdkHttpError` and read `status`.';
const NO_ZOD_ERROR =
  'A result that fails its schema is no longer a `ZodError`. Test for `SdkError` with `SdkErrorCode.InvalidResult`.';

export const errorDuckTyping = defineRule({
  id: 'mcp-v2/error-duck-typing',
  title: 'An SDK error told by its number or its fields',
  why: 'In v2 `code` is a string on all that the SDK raises by itself, and an HTTP status is in `status`. Where code compares with -32000, -32001 or -32002, or passes a code on, requests are made to fail with the old numbers. A status and an OAuth code are read from where they now are.',
  before: 'const client = new Client(info);\nif (error.code === -32001 || error.code === 404) reconnect();',
  after:
    'const client = keepErrors(new Client(info));\nif (error.code === -32001 || (error instanceof SdkHttpError ? error.status : error.code) === 404) reconnect();',
  runOnProject(project, context) {
    const [numbers, escapes] = [numberedCodes(project), escapingCodes(project)];
    if (numbers.length + escapes.length === 0 || keepErrors(context, project)) return;
    for (const node of numbers) context.report(node, comparedWith(node).length > 0 ? 'blocker' : 'check', NO_NUMBER);
    for (const node of escapes) context.report(node, 'check', STRING_CODE);
  },
  run(file, context) {
    for (const read of new Map(statusReads(file).map((each) => [each.node, each])).values())
      readFrom(context, read, 'SdkHttpError', 'status');
    for (const read of oauthCodeReads(file)) readFrom(context, read, 'OAuthError', 'code');
    const prefixes = textsSought(file, /Streamable HTTP error/).map((node): Hit => [node, NO_PREFIX]);
    const hits = [...testsByName(file), ...prefixes, ...testsForZodError(file)];
    // A failing test points at its own line, so one of each kind is enough there.
    const said = isTestFile(file.path) ? [...new Map(hits.toReversed().map((hit) => [hit[1], hit])).values()] : hits;
    for (const [node, message] of said) context.report(node, 'blocker', message);
  },
});

/** Reads another field where the error is of the SDK's class. Any other error is read as before. */
function readFrom(context: RuleContext, { node, owner }: FieldRead, type: string, field: string): void {
  if (!isMember(node) || !isRepeatable(owner)) {
    context.report(node, 'blocker', `Where this is an \`${type}\`, the value is now in \`${field}\`. Read that too.`);
    return;
  }
  const file = fileOf(node);
  const error = file.textOf(unwrap(owner));
  const name = importsOf(file).name(`${SCOPE}client`, type);
  wrapInOperation(context, node, '?', `${error} instanceof ${name} ? ${error}.${field} : `, '');
}

const oauthCodeReads = (file: SourceFile): FieldRead[] =>
  readsOf(file, 'errorCode').filter(
    ({ owner }) => isUnguardedSdkError(owner) && ![...classesOf(owner)].some((name) => name.endsWith('Error')),
  );

const OLD_NAME = /^(StreamableHTTP|Invalid(Grant|Client|Token|Scope|Request)|UnauthorizedClient|AccessDenied)Error$/;

function testsByName(file: SourceFile): Hit[] {
  return file
    .find('StringLiteral')
    .filter((literal) => {
      const reads = OLD_NAME.test(literal.value)
        ? comparedWith(literal).flatMap((other) => readBehind(other, 'name') ?? [])
        : [];
      if (reads.length === 0) return false;
      const ownClass = new RegExp(`class ${literal.value}\\b`);
      if (file.project.files.some(({ text }) => ownClass.test(text))) return false;
      return literal.value.startsWith('Streamable') || reads.some(({ owner }) => isCaughtFromSdk(owner));
    })
    .map((node) => [
      node,
      `No v2 error is named \`${node.value}\`. Test with \`instanceof\` for \`SdkHttpError\`, or for \`OAuthError\` and its \`code\`.`,
    ]);
}

/** A `ZodError` that only the SDK can have thrown. */
function testsForZodError(file: SourceFile): Hit[] {
  const parses = (code: Node): boolean =>
    within(code, ...CALLS).some((call) => /^parse(Async)?$/.test(calleeName(call) ?? ''));
  const byClass = file
    .match('BinaryExpression', { operator: 'instanceof' })
    .filter(({ right }) => sourcesOf(right).some((value) => isZod(value) && value.path.endsWith('ZodError')))
    .map((node) => ({ node, owner: node.left }));
  const byField = readsOf(file, 'issues').filter(({ owner }) => guardsOn(owner).length === 0);
  return [...byClass, ...byField]
    .filter(({ owner }) => isCaughtFromSdk(owner) && !codeCaughtAs(owner).some(parses))
    .map(({ node }): Hit => [node, NO_ZOD_ERROR]);
}
