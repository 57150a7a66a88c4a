import { basesOf } from '../../kit/js/analysis/flow/members.js';
import { defineRule } from '../../kit/js/rule.js';
import { is, isClass, parametersOf } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { hasOnlyOwnMembers, methodsOf, type Provider, providersIn } from '../oauth/providers.js';
import { severityOfUnused } from '../sdk.js';

export const oauthDiscoveryState = defineRule({
  id: 'mcp-v2/oauth-discovery-state',
  title: 'A sign-in does not remember its authorization server',
  why: 'When the browser comes back, v2 checks that the code goes to the authorization server that the user was sent to. It can do so only if the provider saved that; otherwise it logs a warning and goes on. The state must last as long as the code verifier: kept in memory alone, it breaks a sign-in that spans a restart.',
  before: 'saveCodeVerifier(verifier) { store.set("verifier", verifier); }',
  after:
    'saveCodeVerifier(verifier) { store.set("verifier", verifier); }\nsaveDiscoveryState(state) { store.set("discovery", state); }\ndiscoveryState() { return store.get("discovery"); }',
  security: true,
  runsIn: 'both',
  runOnProject(project, context) {
    const lacking = providersIn(project).filter(
      (provider) => hasOnlyOwnMembers(provider) && redirects(provider) && !storesDiscoveryState(provider),
    );
    const values = lacking.map(({ value }) => value);
    for (const { node } of lacking) {
      // Mending the base class mends its subclasses.
      if (isClass(node) && basesOf(project.flow, node).some((base) => values.includes(base))) continue;
      context.report(
        (isClass(node) && node.id) || node,
        severityOfUnused(project),
        'Without `saveDiscoveryState()` and `discoveryState()`, the SDK cannot check that a sign-in ends at the authorization server where it began. Add both, and keep the state wherever the code verifier is kept.',
      );
    }
  },
});

/** A provider for machines, or for tokens that were got elsewhere, has no use for the verifier. */
function redirects(provider: Provider): boolean {
  const keepsVerifier = methodsOf(provider, 'saveCodeVerifier').some((method) => {
    const [verifier] = parametersOf(method);
    return is(verifier, 'Identifier') && referencesTo(verifier).length > 0;
  });
  return keepsVerifier && fileOf(provider.node).project.flow.member([provider.value], 'redirectUrl').length > 0;
}

function storesDiscoveryState({ node, value }: Provider): boolean {
  const { flow } = fileOf(node).project;
  return ['discoveryState', 'saveDiscoveryState'].every((name) => flow.member([value], name).length > 0);
}
