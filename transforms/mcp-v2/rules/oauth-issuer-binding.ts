import type { Project } from '../../kit/project.js';
import { defineRule } from '../../kit/rule.js';
import { followUp } from '../../kit/source-file.js';
import { CALLS, type Call, is, within } from '../../kit/syntax.js';
import { methodsOf, type Provider, placeOf, providersIn, shippedFiles } from '../oauth/providers.js';
import { dropsIssuer, stripsIssuer } from '../oauth/stamp.js';
import { pathsOf } from '../sdk.js';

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
  runOnProject(project) {
    for (const provider of providersIn(project)) checkStorage(provider);
    for (const call of shippedFiles(project).flatMap((file) => file.find('NewExpression', 'CallExpression'))) {
      const constructs = is(call, 'NewExpression') || is(call.callee, 'Super');
      if (!constructs || !pathsOf(call.callee).some((path) => MACHINE.test(path)) || mayNameIssuer(project, call))
        continue;
      const message =
        "Without `expectedIssuer`, these credentials go to whichever authorization server the MCP server names. Set it to your authorization server's issuer URL.";
      followUp(call, 'check', message);
    }
  },
});

function checkStorage(provider: Provider): void {
  for (const [save, load] of STORES) {
    const lossy = methodsOf(provider, save).filter(dropsIssuer);
    for (const method of lossy) {
      const message = `\`${save}\` leaves out \`issuer\`, so what it stores can be sent to a different authorization server. Store \`issuer\` too, and return it from \`${load}()\`.`;
      followUp(placeOf(method), 'check', message);
    }
    for (const method of lossy.length > 0 ? [] : methodsOf(provider, load)) {
      if (!within(method, ...CALLS).some(stripsIssuer)) continue;
      const message = `The schema in \`${load}()\` strips \`issuer\`, so what it returns can be sent to a different authorization server. Add \`issuer: z.string().optional()\` to it.`;
      followUp(placeOf(method), 'check', message);
    }
  }
}

function mayNameIssuer({ flow, files, readsNewSdk }: Project, call: Call): boolean {
  const [options] = call.arguments;
  const given = options ? flow.member(flow.sources(options), 'expectedIssuer') : [];
  // Options that cannot be traced lack it if code written for v1 never has the word.
  return given.length > 0 && (readsNewSdk || files.some(({ text }) => text.includes('expectedIssuer')));
}
