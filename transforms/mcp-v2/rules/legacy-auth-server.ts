import { shippedFiles } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { legacyImportIn, stuckUseIn, usesLegacyAuth } from '../oauth/legacy-auth.js';
import { v1 } from '../sdk.js';

const FROZEN = 'This now comes from `@modelcontextprotocol/server-legacy`, which gets no new features.';

export const legacyAuthServer = defineRule({
  id: 'mcp-v2/legacy-auth-server',
  title: 'The authorization server is in a frozen package',
  why: 'v2 serves protected resources and leaves issuing tokens to a dedicated server. The v1 router, providers and handlers live on in `server-legacy`, along with the error classes and the `requireBearerAuth` that they work with. The router now advertises `iss`, and clients refuse a callback that lacks it.',
  before: "import { mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';",
  after: "import { mcpAuthRouter } from '@modelcontextprotocol/server-legacy/auth';",
  security: true,
  runOnProject(project, context) {
    const files = shippedFiles(project).filter(usesLegacyAuth);
    const router = files
      .flatMap((file) => file.calls)
      .find(({ callee }) => v1.exportNameOf(callee) === 'mcpAuthRouter');
    const [imported] = files.flatMap((file) => legacyImportIn(file) ?? []);
    const [stuck] = files.flatMap((file) => stuckUseIn(file) ?? []);
    if (router) {
      const message = `${FROZEN} It now promises clients an \`iss\` in the callback, and adds one to redirects made within \`authorize()\`. If you redirect from anywhere else, add \`iss\` there, or set \`authorizationResponseIssParameterSupported = false\` on the provider.`;
      context.report(router, 'check', message);
    } else if (imported) {
      context.report(
        imported,
        'check',
        `${FROZEN} The OAuth errors and \`requireBearerAuth\` come from there too, as the two families do not mix.`,
      );
    } else if (stuck) {
      const message = `v2's single \`OAuthError\` cannot express this use of \`${stuck.name}\`, so the OAuth errors and \`requireBearerAuth\` come from the frozen \`@modelcontextprotocol/server-legacy\`. Move both together, or a 401 becomes a 500.`;
      context.report(stuck.node, 'check', message);
    }
  },
});
