import { shippedCalls, shippedFiles } from '../../kit/js/project/packages.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { within } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { codeCaughtAs, isHandled, requestsIn } from '../errors/caught.js';
import { admitClientScope } from '../oauth/invalidation.js';
import { methodsOf, providersGivenTo, providersIn } from '../oauth/providers.js';
import { v1 } from '../sdk.js';

export const oauthFlow = defineRule({
  id: 'mcp-v2/oauth-flow',
  title: 'The OAuth client is stricter',
  why: 'Metadata must name the issuer that it was fetched for, and a token endpoint must use TLS unless it is on loopback. Registration sends `grant_types`, `application_type` and the scope. A 403 raises the scope once. Discovery fails on a network error. A refused client is invalidated with the scope `client`, where it was `all`. Some failures have classes outside `OAuthError`: `IssuerMismatchError`, `AuthorizationServerMismatchError`, `RegistrationRejectedError`, `InsecureTokenEndpointError` and `InsufficientScopeError`.',
  before: "invalidateCredentials(scope) {\n  if (scope === 'all') store.clear();\n}",
  after: "invalidateCredentials(scope) {\n  if (scope === 'all' || scope === 'client') store.clear();\n}",
  security: true,
  runOnProject(project, context) {
    const providers = providersIn(project);
    const first = shippedCalls(project).find((call) => providersGivenTo(call).length > 0) ?? providers[0]?.node;
    if (!first) return;
    context.report(
      first,
      'check',
      'Sign in once against your authorization server. v2 refuses metadata that names a different issuer, and a token endpoint without TLS unless it is on loopback.',
    );
    for (const provider of providers) {
      for (const method of methodsOf(provider, 'invalidateCredentials')) admitClientScope(context, method);
      for (const method of methodsOf(provider, 'saveTokens')) {
        const thrown = within(method, 'ThrowStatement').find((statement) => !isHandled(statement));
        if (thrown)
          context.report(
            thrown,
            'check',
            'A failure to save refreshed tokens now rejects `auth()`, where v1 went on to a new sign-in.',
          );
      }
    }
    for (const file of shippedFiles(project)) checkSseRefusals(context, file);
  },
});

function checkSseRefusals(context: RuleContext, file: SourceFile): void {
  for (const test of file.match('BinaryExpression', { operator: 'instanceof' })) {
    const requests =
      v1.exportNameOf(test.right) === 'UnauthorizedError' ? codeCaughtAs(test.left).flatMap(requestsIn) : [];
    if (!requests.some(({ callee }) => v1.mayBe(callee, 'SSEClientTransport#.send'))) continue;
    context.report(
      test,
      'check',
      'A 401 that comes again after a new sign-in is now an `SdkHttpError` with `status` 401. Test for that too.',
    );
  }
}
