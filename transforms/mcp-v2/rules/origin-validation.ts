import { isTestFile, ownerOf } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import type { SourceFile } from '../../kit/source-file.js';
import { CALLS, stringOf } from '../../kit/syntax.js';
import { exportNameOf } from '../sdk.js';

export const originValidation = defineRule({
  id: 'mcp-v2/origin-validation',
  title: 'A local Express app refuses other origins',
  why: 'On a loopback host, `createMcpExpressApp()` now answers 403 to a browser page from any other host, or with a `null` origin, before your CORS middleware runs. `allowedOrigins` replaces the list of host names.',
  before: 'createMcpExpressApp().use(cors());',
  after: "createMcpExpressApp({ allowedOrigins: ['localhost', 'app.example.com'] }).use(cors());",
  run(file) {
    if (isTestFile(file.path) || !setsUpCors(file)) return;
    const { flow } = file.project;
    for (const call of file.find(...CALLS).filter(({ callee }) => exportNameOf(callee) === 'createMcpExpressApp')) {
      const hosts = call.arguments.flatMap((options) => flow.member(flow.sources(options), 'host'));
      const exposed = hosts.every(
        (host) => host.kind === 'written' && !/^(127\.0\.0\.1|localhost|::1)$/.test(stringOf(host.node) ?? ''),
      );
      if (hosts.length > 0 && exposed) continue;
      const message =
        'On localhost this app now answers 403 to pages from other hosts, whatever CORS allows. List the host names of those that you trust in `allowedOrigins`.';
      file.followUp(call, 'check', message);
    }
  },
});

function setsUpCors({ project, path, text }: SourceFile): boolean {
  if (!text.includes('createMcpExpressApp')) return false;
  const { graph, tree } = project;
  return [...graph.withImporters([path]), ...graph.withImports([path])]
    .filter((other) => ownerOf(project, other) === ownerOf(project, path) && !isTestFile(other))
    .some(
      (other) =>
        graph.specifiersOf(other).includes('cors') || /access-control-allow-origin/i.test(tree.read(other) ?? ''),
    );
}
