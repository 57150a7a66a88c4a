import { lineAt } from '../../kit/edits.js';
import { readBehind, readsOf } from '../../kit/js/analysis/bindings.js';
import { comparedWith } from '../../kit/js/analysis/comparisons.js';
import type { Project } from '../../kit/js/project/project.js';
import { ancestorsOf, closest, is, keyOf, type Node, userOf } from '../../kit/js/syntax/nodes.js';
import { perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import type { Line } from '../../kit/rule.js';
import { callsOn } from '../compat/peers.js';
import { v1 } from '../sdk.js';
import { codeCaughtAs, isCaughtFromSdk, requestsIn } from './caught.js';
import { isAssertion, textsSought } from './reliance.js';

const PREFIX = /MCP error(?: -|\W*$| [(\\$])|['"`/]-?32\d{3}:?['"`/]/m;
const NO_RESOURCE = /['"`/^]Resource \S+ not found/;

/** Where v1's name for an error, or its words, are looked for. */
export const wordingTests = perProject((project): (Node | Line)[] => [
  ...project.moving.flatMap((file) => [...textsSought(file, PREFIX), ...namesIn(file), ...missingResourcesIn(file)]),
  ...inUnparsedTests(project),
]);

function namesIn(file: SourceFile): Node[] {
  const names = file
    .match('StringLiteral', { value: 'McpError' })
    .filter(
      (literal) =>
        comparedWith(literal).some((other) => readBehind(other, 'name')) ||
        (keyOf(userOf(literal)) === 'name' && ancestorsOf(literal).some(isAssertion)),
    );
  return names.length > 0 && file.project.files.some(({ text }) => /class McpError\b/.test(text)) ? [] : names;
}

/** `McpServer` has other words for a resource that it lacks, and adds `data`. */
function missingResourcesIn(file: SourceFile): Node[] {
  const texts = textsSought(file, NO_RESOURCE).filter((node) => {
    const scope = closest(node, 'CatchClause', 'ExpressionStatement');
    if (is(scope, 'CatchClause')) return scope.param && isCaughtFromSdk(scope.param);
    return scope && file.textOf(scope).includes('readResource');
  });
  const data = (file.text.includes('readResource') ? readsOf(file, 'data') : []).filter(({ owner }) =>
    codeCaughtAs(owner)
      .flatMap(requestsIn)
      .some(({ callee }) => v1.mayBe(callee, 'Client#.readResource')),
  );
  const found = [...texts, ...data.map(({ node }) => node)];
  return found.length > 0 && callsOn(file.project, ['McpServer'], 'resource', 'registerResource').length > 0
    ? found
    : [];
}

/** Snapshots, and tests that talk to the server without the SDK. */
function inUnparsedTests({ tree, files }: Project): Line[] {
  const parsed = new Set(files.map(({ path }) => path));
  return tree.paths
    .filter((path) => (path.endsWith('.snap') || isTestFile(path)) && !parsed.has(path) && !tree.locked(path))
    .flatMap((path) => {
      const text = tree.read(path) ?? '';
      const offset = text.search(/MCP error -\d/);
      return offset < 0 ? [] : { path, line: lineAt(text, offset) };
    });
}
