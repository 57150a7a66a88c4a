import { startOf } from '../../kit/edits.js';
import { readsOf } from '../../kit/js/analysis/bindings.js';
import { actualOf, containingIn } from '../../kit/js/analysis/test-runner.js';
import { renameKey, wrapInOperation } from '../../kit/js/rewrite/expressions.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { entriesIn } from '../../kit/js/rewrite/imports/statements.js';
import { gapBefore, objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { calleeName, is, isCall, isNamed, type Node, userOf } from '../../kit/js/syntax/nodes.js';
import { isNameInUse, lookUp, referencesTo, spaceOf } from '../../kit/js/syntax/scope.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { V1_SPECIFIER } from '../../mcp/targets.js';
import { isHandled } from '../errors/caught.js';
import { classesOf } from '../errors/guards.js';
import { sharedName } from '../imports/homes.js';
import { codeOf, type ErrorUse, errorUsesIn, OAUTH_CLASSES, OAUTH_ERROR } from '../oauth/error-uses.js';
import { testsClientError, usesLegacyAuth } from '../oauth/legacy-auth.js';
import { v1 } from '../sdk.js';

export const oauthErrors = defineRule({
  id: 'mcp-v2/oauth-errors',
  title: 'The OAuth error classes become one class with a code',
  why: "v2's client throws, and its `requireBearerAuth` expects, a single `OAuthError`. A verifier that throws anything else turns a 401 into a 500. Code that serves an authorization server keeps the old classes, from `server-legacy`.",
  before: "throw new InvalidTokenError('expired');\nif (error instanceof InvalidGrantError) signIn();",
  after:
    "throw new OAuthError(OAuthErrorCode.InvalidToken, 'expired');\nif (error instanceof OAuthError && error.code === OAuthErrorCode.InvalidGrant) signIn();",
  security: true,
  run(file, context) {
    if (usesLegacyAuth(file)) return reportClientErrors(context, file);
    dropSubclasses(context, file);
    for (const use of errorUsesIn(file)) rewriteClassUse(context, file, use);
    for (const { node, owner } of readsOf(file, 'errorCode')) {
      const classes = [...classesOf(owner)];
      if (!classes.some((name) => OAUTH_CLASSES.has(name))) continue;
      if (!classes.every((name) => OAUTH_CLASSES.has(name)))
        context.report(node, 'blocker', 'Where this is an `OAuthError`, read `code`: `errorCode` is gone.');
      else renameKey(context, node, 'code');
    }
  },
});

function rewriteClassUse(context: RuleContext, file: SourceFile, { node, name, role }: ErrorUse): void {
  const user = userOf(node);
  const member = (): string => `${sharedName(file, 'OAuthErrorCode')}.${codeOf(name)}`;
  if (role === 'stuck') {
    const message = `v2 has one \`OAuthError\`, made with \`(code, message)\` and told apart by \`code\`, so this use of \`${name}\` no longer means what it did. Rewrite it in terms of \`OAuthErrorCode\`.`;
    context.report(node, 'blocker', message);
  } else if (role === 'code' && user) {
    context.edit(user, member());
  } else if (role === 'asserted' && isCall(user)) {
    const fields = objectCode(file, [`code: ${member()}`]);
    const byClass = calleeName(user) === 'toBeInstanceOf';
    if (byClass) renameKey(context, user.callee, 'toMatchObject');
    context.edit(node, actualOf(user) && !byClass ? [`${containingIn(file)}(`, fields, ')'] : fields);
  } else if (name !== OAUTH_ERROR) {
    context.edit(node, baseNameIn(file) ?? sharedName(file, OAUTH_ERROR, spaceOf(node)));
  }

  if (role === 'tested' && is(user, 'BinaryExpression')) {
    wrapInOperation(context, user, '&&', '', ` && ${file.textOf(user.left)}.code === ${member()}`);
  } else if (role === 'made' && isCall(user)) {
    const [first] = user.arguments;
    if (first) context.edit(file.at(startOf(first)), `${member()},${gapBefore(first)}`);
    else context.edit(file.at({ start: node.end, end: user.end }), `(${member()}, ${file.quote('')})`);
  }
}

/** `OAuthError` as the file already has it, perhaps from a barrel. */
function baseNameIn(file: SourceFile): string | undefined {
  const isTopLevel = (node: Node): boolean =>
    isNamed(node, OAUTH_ERROR) && lookUp(file.program, OAUTH_ERROR, 'value') !== undefined;
  return errorUsesIn(file).some(({ node }) => isTopLevel(node) && spaceOf(node) === 'value') ? OAUTH_ERROR : undefined;
}

/** Their users now name `OAuthError` themselves, and `OAuthError as InvalidGrantError` would match every code. */
function dropSubclasses(context: RuleContext, file: SourceFile): void {
  const isStuckIn = (files: readonly SourceFile[], name: string): boolean =>
    files.some((other) => errorUsesIn(other).some((use) => use.name === name && use.role === 'stuck'));
  for (const entry of entriesIn(file, V1_SPECIFIER)) {
    const { id, imported, alias } = entry;
    if (imported === OAUTH_ERROR || !OAUTH_CLASSES.has(imported)) continue;
    const becomesBase = id && alias === imported && referencesTo(id).length > 0 && !isNameInUse(id, OAUTH_ERROR);
    if (!becomesBase && !isStuckIn(id ? [file] : file.project.files, imported)) importsOf(file).drop(context, entry);
  }
}

/** An authorization server that is also a client meets both families of errors. */
function reportClientErrors(context: RuleContext, file: SourceFile): void {
  for (const { node, name } of errorUsesIn(file).filter(testsClientError)) {
    const message = `This file serves OAuth, so \`${name}\` is the legacy class, which the SDK's client no longer throws. For its errors test \`OAuthError\` from \`@modelcontextprotocol/client\`, and \`code\`.`;
    context.report(node, 'blocker', message);
  }
  for (const call of file.calls) {
    if (!/^((exchange|refresh)Authorization|fetchToken)$/.test(v1.exportNameOf(call.callee) ?? '') || isHandled(call))
      continue;
    const message =
      "If this fails, the legacy router no longer recognises the client's `OAuthError` and answers 500. Catch it and throw `new CustomOAuthError(error.code, error.message)`.";
    context.report(call, 'blocker', message);
  }
}
