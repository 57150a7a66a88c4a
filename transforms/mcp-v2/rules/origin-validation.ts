import { valuesAt } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import { hasSpread, stringOf } from '../../kit/js/syntax/nodes.js';
import { isTestFile } from '../../kit/migration.js';
import { v1 } from '../sdk.js';
import { addOption, hasOption } from '../transports/options.js';
import { trustedHosts } from '../transports/origins.js';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

export const originValidation = defineRule({
  id: 'mcp-v2/origin-validation',
  title: 'A local Express app refuses other origins',
  why: 'On a loopback host, `createMcpExpressApp()` now answers 403 to a browser page from any other host, or with a `null` origin, before your CORS middleware runs. The hosts that your CORS set-up and `allowedHosts` spell out go into `allowedOrigins`.',
  before: "createMcpExpressApp().use(cors({ origin: 'https://example.com' }));",
  after:
    "createMcpExpressApp({ allowedOrigins: ['localhost', '127.0.0.1', '[::1]', 'example.com'] }).use(cors({ origin: 'https://example.com' }));",
  run(file, context) {
    if (isTestFile(file.path)) return;
    for (const call of v1.callsOf(file, 'createMcpExpressApp')) {
      const [options] = call.arguments;
      const hosts = valuesAt(options, 'host');
      const exposed = hosts.map(
        (host) => host.kind === 'written' && !/^(127\.0\.0\.1|localhost|::1)$/.test(stringOf(host.node) ?? ''),
      );
      if ((hosts.length > 0 && exposed.every(Boolean)) || hasOption(options, 'allowedOrigins')) continue;
      const others = trustedHosts(file, options)?.filter((host) => !LOOPBACK.includes(host));
      if (others?.length === 0) continue;
      // A list applies on every host, so it would add a limit where the app may also be bound to another.
      const isLocal = hosts.every((host) => host.kind === 'written') && !exposed.includes(true);
      if (others && isLocal && !hasSpread(call)) {
        const list = [...LOOPBACK, ...others].map((host) => file.quote(host));
        addOption(context, call, 0, `allowedOrigins: [${list.join(', ')}]`);
        continue;
      }
      const message =
        'On localhost this app now answers 403 to pages from other hosts, whatever CORS allows. List the host names of those that you trust in `allowedOrigins`.';
      context.report(call, 'check', message);
    }
  },
});
