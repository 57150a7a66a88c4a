import { resolved } from '../../kit/js/analysis/bindings.js';
import { isPublished } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { is, type Node, stringOf } from '../../kit/js/syntax/nodes.js';
import { isTestFile } from '../../kit/migration.js';
import { comesWithFreshInstall, predates } from '../releases.js';
import { constructorCalls } from '../transports/constructions.js';

export const redirects = defineRule({
  id: 'mcp-v2/redirects',
  title: 'A client follows redirects only within an origin',
  why: 'Before 1.32, the HTTP transports followed a redirect anywhere, taking your headers along. v2 fails the request unless the redirect keeps the origin and the method. That protection stays on.',
  before: 'new StreamableHTTPClientTransport(url);',
  after: "new StreamableHTTPClientTransport(url, { redirectPolicy: 'follow' });",
  once: true,
  run(file, context) {
    if (isTestFile(file.path) || !predates(file, 'sameOriginRedirects')) return;
    // A published package's users have had the protection since v1 gained it, as their installs ignore the lockfile.
    const severity = isPublished(file) && comesWithFreshInstall(file, 'sameOriginRedirects') ? 'info' : 'check';
    for (const call of constructorCalls(file, 'StreamableHTTPClientTransport', 'SSEClientTransport')) {
      if (isLoopback(call.arguments[0])) continue;
      context.report(
        call,
        severity,
        "A server that redirects this client to another origin is now refused. If one does, use the address that it redirects to, or pass `redirectPolicy: 'follow'`.",
      );
    }
  },
});

function isLoopback(url: Node | undefined): boolean {
  const value = url && resolved(url);
  if (is(value, 'NewExpression')) return isLoopback(value.arguments.at(-1));
  const text = is(value, 'TemplateLiteral') ? value.quasis[0]?.value.raw : stringOf(value);
  return /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/.test(text ?? '');
}
