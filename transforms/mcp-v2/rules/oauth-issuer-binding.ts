import { valuesAt } from '../../kit/js/analysis/origins.js';
import { shippedCalls } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { isConstruction } from '../../kit/js/syntax/expressions.js';
import { CALLS, type Call, within } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { dropsIssuer, stripsIssuer } from '../oauth/issuer-storage.js';
import { methodKeyOf, methodsOf, type Provider, providersIn } from '../oauth/providers.js';
import { severityOfUnused, versionsFor } from '../sdk.js';

const MACHINE = /^(ClientCredentials|(Static)?PrivateKeyJwt|CrossAppAccess)Provider$/;
const STORES = [
  ['saveTokens', 'tokens'],
  ['saveClientInformation', 'clientInformation'],
] as const;

export const oauthIssuerBinding = defineRule({
  id: 'mcp-v2/oauth-issuer-binding',
  title: 'Credentials are not tied to their authorization server',
  why: 'An MCP server names its own authorization server, so a hostile one can ask for credentials that belong to another. v2 prevents that by adding `issuer` to what it saves, and by `expectedIssuer` on the machine providers. Only you know that URL, so it is never filled in.',
  before:
    'saveTokens({ access_token }) { store.set({ access_token }); }\nnew ClientCredentialsProvider({ clientId, clientSecret });',
  after:
    'saveTokens({ access_token, issuer }) { store.set({ access_token, issuer }); }\nnew ClientCredentialsProvider({ clientId, clientSecret, expectedIssuer });',
  security: true,
  runsIn: 'both',
  runOnProject(project, context) {
    const sdk = versionsFor(project);
    for (const provider of providersIn(project)) checkStorage(context, provider);
    for (const call of shippedCalls(project).filter(isConstruction)) {
      if (!sdk.mayBe(call.callee, MACHINE) || mayNameIssuer(project, call)) continue;
      const message =
        "Without `expectedIssuer`, these credentials go to whichever authorization server the MCP server names. Set it to your authorization server's issuer URL.";
      context.report(call, severityOfUnused(project), message);
    }
  },
});

function checkStorage(context: RuleContext, provider: Provider): void {
  const severity = severityOfUnused(fileOf(provider.node).project);
  for (const [save, load] of STORES) {
    const lossy = methodsOf(provider, save).filter(dropsIssuer);
    for (const method of lossy) {
      const message = `\`${save}\` leaves out \`issuer\`, so what it stores can be sent to a different authorization server. Store \`issuer\` too, and return it from \`${load}()\`.`;
      context.report(methodKeyOf(method), severity, message);
    }
    for (const method of lossy.length > 0 ? [] : methodsOf(provider, load)) {
      if (!within(method, ...CALLS).some(stripsIssuer)) continue;
      const message = `The schema in \`${load}()\` strips \`issuer\`, so what it returns can be sent to a different authorization server. Add \`issuer: z.string().optional()\` to it.`;
      context.report(methodKeyOf(method), severity, message);
    }
  }
}

function mayNameIssuer({ files, purpose }: Project, call: Call): boolean {
  const given = valuesAt(call.arguments[0], 'expectedIssuer');
  // Options that cannot be traced lack it if code written for v1 never has the word.
  return given.length > 0 && (purpose === 'review' || files.some(({ text }) => text.includes('expectedIssuer')));
}
