import { defineRule } from '../../kit/rule.js';
import { followUp, type SourceFile } from '../../kit/source-file.js';
import { CALLS, type FunctionNode, is, within } from '../../kit/syntax.js';
import { failuresIn, isHandled, requestsIn } from '../errors/caught.js';
import { comparedWith } from '../errors/comparisons.js';
import { methodsOf, placeOf, providersGivenTo, providersIn, shippedFiles } from '../oauth/providers.js';
import { exportNameOf, pathsOf } from '../sdk.js';

export const oauthFlow = defineRule({
  id: 'mcp-v2/oauth-flow',
  title: 'The OAuth client is stricter',
  why: 'Metadata must name the issuer that it was fetched for, and a token endpoint must use TLS unless it is on loopback. Registration sends `grant_types`, `application_type` and the scope. A 403 raises the scope once. Discovery fails on a network error. Some failures have classes outside `OAuthError`: `IssuerMismatchError`, `AuthorizationServerMismatchError`, `RegistrationRejectedError`, `InsecureTokenEndpointError` and `InsufficientScopeError`.',
  before: "invalidateCredentials(scope) {\n  if (scope === 'all') store.clear();\n}",
  after: "invalidateCredentials(scope) {\n  if (scope === 'all') store.clear();\n  else store.delete(scope);\n}",
  security: true,
  runOnProject(project) {
    const files = shippedFiles(project);
    const providers = providersIn(project);
    const first =
      files.flatMap((file) => file.find(...CALLS)).find((call) => providersGivenTo(call).length > 0) ??
      providers[0]?.node;
    if (!first) return;
    followUp(
      first,
      'info',
      'Sign in once against your authorization server. v2 refuses metadata that names a different issuer, and a token endpoint without TLS unless it is on loopback.',
    );
    for (const provider of providers) {
      for (const method of methodsOf(provider, 'invalidateCredentials').filter(missesClientScope)) {
        const message =
          "When the client is refused, v2 calls this with `'client'` and then `'tokens'`, where v1 passed `'all'`. Handle both, or the stale registration is used again.";
        followUp(placeOf(method), 'check', message);
      }
      for (const method of methodsOf(provider, 'saveTokens')) {
        const thrown = within(method, 'ThrowStatement').find((statement) => !isHandled(statement));
        if (thrown)
          followUp(
            thrown,
            'check',
            'A failure to save refreshed tokens now rejects `auth()`, where v1 went on to a new sign-in.',
          );
      }
    }
    files.forEach(checkSseRefusals);
  },
});

function missesClientScope(method: FunctionNode): boolean {
  const scopes = within(method, 'StringLiteral')
    .filter((literal) => comparedWith(literal).length > 0)
    .map(({ value }) => value);
  const otherwise = within(method, 'IfStatement').some(({ alternate }) => alternate && !is(alternate, 'IfStatement'));
  return scopes.includes('all') && !scopes.includes('client') && !otherwise;
}

function checkSseRefusals(file: SourceFile): void {
  for (const test of file.match('BinaryExpression', { operator: 'instanceof' })) {
    const requests = exportNameOf(test.right) === 'UnauthorizedError' ? failuresIn(test.left).flatMap(requestsIn) : [];
    if (!requests.some(({ callee }) => pathsOf(callee).includes('SSEClientTransport#.send'))) continue;
    file.followUp(
      test,
      'check',
      'A 401 that comes again after a new sign-in is now an `SdkHttpError` with `status` 401. Test for that too.',
    );
  }
}
