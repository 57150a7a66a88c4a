import { valuesAt } from '../../kit/js/analysis/origins.js';
import { isTestFile, ownerOf } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { stringOf } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { v1 } from '../sdk.js';

export const originValidation = defineRule({
  id: 'mcp-v2/origin-validation',
  title: 'A local Express app refuses other origins',
  why: 'On a loopback host, `createMcpExpressApp()` now answers 403 to a browser page from any other host, or with a `null` origin, before your CORS middleware runs. `allowedOrigins` replaces the list of host names.',
  before: 'createMcpExpressApp().use(cors());',
  after: "createMcpExpressApp({ allowedOrigins: ['localhost', 'app.example.com'] }).use(cors());",
  run(file, context) {
    if (isTestFile(file.path)) return;
    for (const call of v1.callsOf(file, 'createMcpExpressApp')) {
      const hosts = call.arguments.flatMap((options) => valuesAt(options, 'host'));
      const exposed = hosts.every(
        (host) => host.kind === 'written' && !/^(127\.0\.0\.1|localhost|::1)$/.test(stringOf(host.node) ?? ''),
      );
      if ((hosts.length > 0 && exposed) || !setsUpCors(file)) continue;
      const message =
        'On localhost this app now answers 403 to pages from other hosts, whatever CORS allows. List the host names of those that you trust in `allowedOrigins`.';
      context.report(call, 'check', message);
    }
  },
});

function setsUpCors({ project, path }: SourceFile): boolean {
  const { graph, tree } = project;
  return [...graph.withImporters([path]), ...graph.withImports([path])]
    .filter((other) => ownerOf(project, other) === ownerOf(project, path) && !isTestFile(other))
    .some(
      (other) =>
        graph.specifiersOf(other).includes('cors') || /access-control-allow-origin/i.test(tree.read(other) ?? ''),
    );
}
