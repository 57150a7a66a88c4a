import { shippedFiles } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { defineRule } from '../../kit/js/rule.js';
import { calleeName, FUNCTIONS, keyOf, type Node, parentOf } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { isInside } from '../../kit/js/syntax/statements.js';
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
      context.report(router, redirectsElsewhere(project) ? 'check' : 'info', message);
    } else if (imported) {
      context.report(
        imported,
        'info',
        `${FROZEN} The OAuth errors and \`requireBearerAuth\` come from there too, as the two families do not mix.`,
      );
    } else if (stuck) {
      const message = `v2's single \`OAuthError\` cannot express this use of \`${stuck.name}\`, so the OAuth errors and \`requireBearerAuth\` come from the frozen \`@modelcontextprotocol/server-legacy\`. Move both together, or a 401 becomes a 500.`;
      context.report(stuck.node, 'info', message);
    }
  },
});

/**
 * Whether a callback may go out without the `iss` that is promised: the repository has an `authorize()` that does not
 * redirect by itself, or it builds a callback's address somewhere else.
 */
function redirectsElsewhere(project: Project): boolean {
  const files = shippedFiles(project);
  const methods = files
    .flatMap((file) => file.find(...FUNCTIONS))
    .filter((fn) => keyOf('key' in fn ? fn : parentOf(fn)) === 'authorize');
  const redirects = files.flatMap((file) => file.calls).filter((call) => calleeName(call) === 'redirect');
  const isProxy = files.some((file) => v1.constructions(file, 'ProxyOAuthServerProvider').length > 0);
  if (methods.length === 0) return !isProxy;
  const answersItself = (method: Node): boolean =>
    redirects.some((call) => isInside(call, [method])) &&
    /\.set\(['"]code['"]|[?&]code=/.test(fileOf(method).textOf(method));
  return !methods.every(answersItself) || redirects.some((call) => !isInside(call, methods));
}
