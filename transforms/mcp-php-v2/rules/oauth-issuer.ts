import { definePhpRule } from '../../kit/php/rule.js';
import { isNull, valueFor } from '../../kit/php/syntax/nodes.js';

export const oauthIssuer = definePhpRule({
  id: 'mcp-php-v2/oauth-issuer',
  title: 'OAuth credentials must name their issuer',
  security: true,
  why: 'v2 refuses pre-registered credentials that do not name the authorization server that issued them, so that an MCP server cannot have the secret sent to another. Only you know that address. `allowUnboundClientCredentials: true` on `OAuthConfiguration` brings back the old behaviour, and its risk.',
  before: 'new ClientCredentials($id, $secret);',
  after: "new ClientCredentials($id, $secret, issuer: 'https://auth.example.com');",
  runsIn: 'both',
  runOnProject(project, context) {
    for (const creation of project.constructions('Mcp\\Client\\Auth\\Registration\\ClientCredentials')) {
      const issuer = valueFor(creation, 'issuer', 5);
      if (issuer && !isNull(issuer)) continue;
      context.report(
        creation,
        'blocker',
        'v2 refuses credentials that do not name their authorization server. Add `issuer:` by name, with the address of the server that issued them. The weaker choice is `allowUnboundClientCredentials: true` on `OAuthConfiguration`.',
      );
    }
  },
});
