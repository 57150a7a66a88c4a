import { startOf } from '../../kit/edits.js';
import { importsOf } from '../../kit/imports/editor.js';
import { statementsOf } from '../../kit/imports/statements.js';
import { objectCode, renameMember, startsLine } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { isNameInUse, lookUp, referencesTo, spaceOf } from '../../kit/scope.js';
import type { SourceFile } from '../../kit/source-file.js';
import { CALLS, calleeName, is, isCall, isMember, isNamed, type Node, userOf } from '../../kit/syntax.js';
import { actualOf, containingIn } from '../doubles/runner.js';
import { isHandled } from '../errors/caught.js';
import { needsParentheses } from '../errors/comparisons.js';
import { classesOf } from '../errors/guards.js';
import { readsOf } from '../errors/subjects.js';
import { BASE, codeOf, type ErrorUse, errorUsesIn, OAUTH_CLASSES } from '../oauth/error-uses.js';
import { testsClientError, usesLegacyAuth } from '../oauth/routing.js';
import { sharedName, V1_SPECIFIER } from '../routing.js';
import { exportNameOf } from '../sdk.js';

export const oauthErrors = defineRule({
  id: 'mcp-v2/oauth-errors',
  title: 'The OAuth error classes become one class with a code',
  why: "v2's client throws, and its `requireBearerAuth` expects, a single `OAuthError`. A verifier that throws anything else turns a 401 into a 500. Code that serves an authorization server keeps the old classes, from `server-legacy`.",
  before: "throw new InvalidTokenError('expired');\nif (error instanceof InvalidGrantError) signIn();",
  after:
    "throw new OAuthError(OAuthErrorCode.InvalidToken, 'expired');\nif (error instanceof OAuthError && error.code === OAuthErrorCode.InvalidGrant) signIn();",
  security: true,
  run(file) {
    if (usesLegacyAuth(file)) return reportClientErrors(file);
    dropSubclasses(file);
    for (const use of errorUsesIn(file)) rewrite(file, use);
    for (const { node, owner } of readsOf(file, 'errorCode')) {
      const classes = [...classesOf(owner)];
      if (!classes.some((name) => OAUTH_CLASSES.has(name))) continue;
      if (!classes.every((name) => OAUTH_CLASSES.has(name)))
        file.followUp(node, 'blocker', 'Where this is an `OAuthError`, read `code`: `errorCode` is gone.');
      else if (isMember(node)) renameMember(node, 'code');
      else if (is(node, 'ObjectProperty') && node.shorthand) file.insert(startOf(node), 'code: ');
      else if (is(node, 'ObjectProperty')) file.replace(node.key, 'code');
    }
  },
});

function rewrite(file: SourceFile, { node, name, role }: ErrorUse): void {
  const user = userOf(node);
  const member = (): string => `${sharedName(file, 'OAuthErrorCode')}.${codeOf(name)}`;
  if (role === 'stuck') {
    const message = `v2 has one \`OAuthError\`, made with \`(code, message)\` and told apart by \`code\`, so this use of \`${name}\` no longer means what it did. Rewrite it in terms of \`OAuthErrorCode\`.`;
    file.followUp(node, 'blocker', message);
  } else if (role === 'code' && user) {
    file.replace(user, member());
  } else if (role === 'asserted' && isCall(user) && isMember(user.callee)) {
    const fields = objectCode(file, [`code: ${member()}`]);
    if (calleeName(user) === 'toBeInstanceOf') renameMember(user.callee, 'toMatchObject');
    file.replace(
      node,
      actualOf(user) && calleeName(user) !== 'toBeInstanceOf' ? [`${containingIn(file)}(`, fields, ')'] : fields,
    );
  } else if (role === 'asserted') {
    file.replace(node, objectCode(file, [`code: ${member()}`]));
  } else if (name !== BASE) {
    file.replace(node, baseNameIn(file) ?? sharedName(file, BASE, spaceOf(node)));
  }

  if (role === 'tested' && is(user, 'BinaryExpression')) {
    const [open, close] = needsParentheses(user, '&&') ? ['(', ')'] : ['', ''];
    file.wrap(user, open, ` && ${file.textOf(user.left)}.code === ${member()}${close}`);
  } else if (role === 'made' && isCall(user)) {
    const [first] = user.arguments;
    if (first)
      file.insert(startOf(first), `${member()},${startsLine(file, first) ? `\n${file.indentAt(first)}` : ' '}`);
    else file.replace({ start: node.end, end: user.end }, `(${member()}, ${file.quote('')})`);
  }
}

/** `OAuthError` as the file already has it, perhaps from a barrel. */
function baseNameIn(file: SourceFile): string | undefined {
  const isTopLevel = (node: Node): boolean => isNamed(node, BASE) && lookUp(file.program, BASE, 'value') !== undefined;
  return errorUsesIn(file).some(({ node }) => isTopLevel(node) && spaceOf(node) === 'value') ? BASE : undefined;
}

/** Their users now name `OAuthError` themselves, and `OAuthError as InvalidGrantError` would match every code. */
function dropSubclasses(file: SourceFile): void {
  const isStuckIn = (files: readonly SourceFile[], name: string): boolean =>
    files.some((other) => errorUsesIn(other).some((use) => use.name === name && use.role === 'stuck'));
  for (const { entries } of statementsOf(file).filter(({ specifier }) => V1_SPECIFIER.test(specifier))) {
    for (const entry of entries.filter(({ imported }) => imported !== BASE && OAUTH_CLASSES.has(imported))) {
      const { id, imported, alias } = entry;
      const becomesBase = id && alias === imported && referencesTo(id).length > 0 && !isNameInUse(id, BASE);
      if (!becomesBase && !isStuckIn(id ? [file] : file.project.files, imported)) importsOf(file).drop(entry);
    }
  }
}

/** An authorization server that is also a client meets both families of errors. */
function reportClientErrors(file: SourceFile): void {
  for (const { node, name } of errorUsesIn(file).filter(testsClientError)) {
    const message = `This file serves OAuth, so \`${name}\` is the legacy class, which the SDK's client no longer throws. For its errors test \`OAuthError\` from \`@modelcontextprotocol/client\`, and \`code\`.`;
    file.followUp(node, 'blocker', message);
  }
  for (const call of file.find(...CALLS)) {
    if (!/^((exchange|refresh)Authorization|fetchToken)$/.test(exportNameOf(call.callee) ?? '') || isHandled(call))
      continue;
    const message =
      "If this fails, the legacy router no longer recognises the client's `OAuthError` and answers 500. Catch it and throw `new CustomOAuthError(error.code, error.message)`.";
    file.followUp(call, 'check', message);
  }
}
