import { posix } from 'node:path';
import type { Finding, Migration, Tree } from '../../../transforms/kit/migration.js';
import { isObject, readJsonOrYaml } from '../../packages/json.js';
import { readPackages } from '../../packages/manifests.js';
import { ancestors, dirOf, fileIn, isInside } from '../../packages/paths.js';

export const COMPILED = /\.(?:d\.[cm]?ts|[cm]?js)$/;
const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]/g;

export function isOutput(tree: Tree, path: string): boolean {
  return COMPILED.test(path) && /^(?:generated|minified)$/.test(tree.locked(path) ?? '');
}

/** Whether a follow-up asks for a build: the migration found its old SDK in output, which no rule may edit. */
export function asksForBuild({ rule, file, severity }: Finding, { id, detects }: Migration, tree: Tree): boolean {
  const isOwn = severity === 'check' && rule.startsWith(`${id}/`);
  return isOwn && isOutput(tree, file) && Boolean(tree.read(file)?.includes(detects.name));
}

const specifiersIn = (text = ''): string[] => [...text.matchAll(SPECIFIER)].map(([, specifier = '']) => specifier);

export function importsPackage(text: string | undefined, name: string): boolean {
  return specifiersIn(text).some((specifier) => isInside(specifier, name));
}

/** The files that a script imports by a relative path. */
export function importedFiles(path: string, text: string | undefined, exists: (path: string) => boolean): string[] {
  return specifiersIn(text)
    .filter((specifier) => specifier.startsWith('.'))
    .flatMap((specifier) => resolved(posix.join(dirOf(path), specifier), exists));
}

function resolved(path: string, exists: (path: string) => boolean): string[] {
  return [path, `${path}.js`, `${path}/index.js`].filter(exists).slice(0, 1);
}

/** Makes a blocker of each follow-up on old output that a package loads, once the SDK that it needs is gone. */
export function blockLoadedOutput(
  findings: readonly Finding[],
  migration: Migration,
  before: Tree,
  after: Tree,
): Finding[] {
  const { name } = migration.detects;
  const old = findings.filter(
    (each) => asksForBuild(each, migration, after) && importsPackage(after.read(each.file), name),
  );
  if (old.length === 0) return [...findings];

  const loaded = loadedFiles(after);
  const rangeFor = (tree: Tree, path: string): string | undefined => {
    const packages = readPackages(tree, 'npm');
    const declared = ancestors(dirOf(path)).flatMap((at) => packages.find(({ dir }) => dir === at)?.dependencies ?? []);
    return declared.find((dependency) => dependency.name === name)?.range;
  };
  const breaks = ({ file }: Finding): boolean => loaded.has(file) && rangeFor(before, file) !== rangeFor(after, file);
  const reason = "The package's entry points lead here, so it is broken until the build is committed.";
  return findings.map((finding) =>
    old.includes(finding) && breaks(finding)
      ? { ...finding, severity: 'blocker', message: `${finding.message} ${reason}` }
      : finding,
  );
}

/** What the entry points of the tree's packages name, and all that those import. */
function loadedFiles(tree: Tree): Set<string> {
  const paths = new Set(tree.paths);
  const exists = (path: string): boolean => paths.has(path);
  const entries = readPackages(tree, 'npm').flatMap(({ manifest, dir }) => {
    const { main, module, bin, exports } = readJsonOrYaml(tree, manifest);
    return stringsIn([main, module, bin, exports]).flatMap((entry) => {
      const [head = '', tail] = fileIn(dir, entry).split('*');
      if (tail === undefined) return resolved(head, exists);
      return tree.paths.filter((path) => path.startsWith(head) && path.endsWith(tail));
    });
  });
  const loaded = new Set(entries);
  // The set grows as imports are found.
  for (const path of loaded) for (const next of importedFiles(path, tree.read(path), exists)) loaded.add(next);
  return loaded;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(stringsIn) : [];
}
