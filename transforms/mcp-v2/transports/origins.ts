import { resolved } from '../../kit/js/analysis/bindings.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { ownerOf } from '../../kit/js/project/packages.js';
import { hasSpread, is, type Node, stringOf, valueAt } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { hasOption } from './options.js';

/** A host name; undefined for any host, or for one that only running the code would tell. */
type Host = string | undefined;

/** The hosts whose pages could call an app: those that CORS allows, and its own. Undefined unless all are spelt out. */
export function trustedHosts({ project, path }: SourceFile, options: Node | undefined): string[] | undefined {
  const { graph, tree } = project;
  const linked = [...new Set([...graph.withImporters([path]), ...graph.withImports([path])])].filter(
    (other) => ownerOf(project, other) === ownerOf(project, path) && !isTestFile(other),
  );
  if (linked.some((other) => /access-control-allow-origin/i.test(tree.read(other) ?? ''))) return undefined;
  const hosts = [
    ...linked
      .filter((other) => graph.specifiersOf(other).includes('cors'))
      .flatMap((other) => corsHostsIn(project.file(other))),
    ...(hasOption(options, 'allowedHosts') ? stringsAt(options, 'allowedHosts') : []),
  ];
  return hosts.every((host) => host !== undefined) ? [...new Set(hosts)] : undefined;
}

function corsHostsIn(file: SourceFile | undefined): Host[] {
  const calls = file?.calls.filter(({ callee }) =>
    sourcesOf(callee).some((value) => value.kind === 'external' && value.specifier === 'cors'),
  );
  if (!calls?.length) return [undefined];
  return calls
    .flatMap(({ arguments: [options] }) => stringsAt(options, 'origin'))
    .map((origin) => /^https?:\/\/([\w.-]+|\[::1\])(:\d+)?$/.exec(origin ?? '')?.[1]);
}

function stringsAt(options: Node | undefined, key: string): Host[] {
  const object = options && resolved(options);
  const written = hasSpread(object) ? undefined : valueAt(object, key);
  const value = written && resolved(written);
  const items = is(value, 'ArrayExpression') ? value.elements : [value];
  return items.map((item) => stringOf(item && resolved(item)));
}
