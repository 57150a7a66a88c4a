import { expect, test } from 'vitest';
import { treeOf } from '../../../src/migrate/tree.js';
import { readPackages } from '../../../src/packages/manifests.js';
import { transform } from '../../../transforms/mcp-v2/transform.js';

const manifest = JSON.stringify({ name: 'host', dependencies: { '@modelcontextprotocol/client': '^2.6.0' } });
const header = `import * as sdk from '@modelcontextprotocol/client';
const transport = new sdk.StreamableHTTPClientTransport(url);
const info = { name: 'host', version: '1' };
`;

/** What a review says of code that is already on v2. */
async function review(code: string) {
  const tree = treeOf(
    new Map([
      ['package.json', manifest],
      ['src/host.ts', header + code],
    ]),
  );
  const findings = await transform.review?.({
    tree,
    packages: readPackages(tree, 'npm'),
    settings: { a2aLegacyCompat: true },
  });
  return findings?.map(({ rule, severity }) => `${rule.replace('mcp-v2/', '')} ${severity}`);
}

const handler = "client.setRequestHandler('ui/ping', { params }, () => ({}));";

test.each([
  ['new sdk.ClientCredentialsProvider({ clientId: "a", clientSecret });', 'oauth-issuer-binding check'],
  ['sdk.auth({ saveTokens: (all) => store(all.access_token) }, { serverUrl });', 'oauth-issuer-binding check'],
  [
    'sdk.auth({ redirectUrl, saveCodeVerifier: (value) => store(value) }, { serverUrl });',
    'oauth-discovery-state check',
  ],
  ['const code = new URL(href).searchParams.get("code"); transport.finishAuth(code);', 'oauth-callback-iss check'],
  ['sdk.auth(provider, { serverUrl, authorizationCode });', 'oauth-callback-iss check'],
  [`const client = new sdk.Client(info); ${handler}`, 'ext-apps-inbound-drop check'],
  [
    `const client = new sdk.Client(info, { versionNegotiation: { mode: 'legacy' } }); ${handler}`,
    'ext-apps-inbound-drop check',
  ],
  [
    `const client = new sdk.Client(info, { versionNegotiation: { mode: 'auto' } }); ${handler}`,
    'ext-apps-inbound-drop blocker',
  ],
  [
    `const client = new sdk.Client(info, { versionNegotiation: { mode: { pin } } }); ${handler}`,
    'ext-apps-inbound-drop blocker',
  ],
  [
    `const client = new sdk.Client(info); client.connect(transport, { prior: { kind: 'modern' } }); ${handler}`,
    'ext-apps-inbound-drop blocker',
  ],
])('reports %s', async (code, finding) => {
  expect(await review(code)).toEqual([finding]);
});

test.each([
  'new sdk.ClientCredentialsProvider({ clientId: "a", clientSecret, expectedIssuer });',
  'export const make = (options: sdk.ClientCredentialsProviderOptions) => new sdk.ClientCredentialsProvider(options);',
  'sdk.auth({ saveTokens: (all) => store(all.access_token, all.issuer) }, { serverUrl });',
  'sdk.auth({ saveTokens: (all, context) => store(context.issuer, all.access_token) }, { serverUrl });',
  'sdk.auth({ ...inherited, redirectUrl, saveCodeVerifier: (value) => store(value) }, { serverUrl });',
  'transport.finishAuth(new URL(href).searchParams);',
  'export const finish = (callback) => transport.finishAuth(callback);',
  'transport.finishAuth(code, iss);',
  'sdk.auth(provider, { serverUrl, authorizationCode, ...callback });',
  "new sdk.Client(info, { versionNegotiation: { mode: 'auto' } }).setRequestHandler('roots/list', () => ({ roots }));",
])('says nothing of %s', async (code) => {
  expect(await review(code)).toEqual([]);
});
