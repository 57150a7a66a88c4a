import { posix } from 'node:path';
import type { Tree } from '../../transforms/kit/migration.js';
import { isObject, type JsonObject } from '../packages/json.js';
import { fileIn, isInside, relativeTo } from '../packages/paths.js';

const BUILD_FOLDER = /^(?:dist|build|out|lib|bin|esm|cjs|es|types|\.?output|compiled|target)$/;
const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.mjs', '.cjs', '.jsx'];

/** Maps a path in a package, such as `dist/esm/cli.js` or `dist/*.d.ts`, to its source: `src/cli.ts`, `src/*.ts`. */
export type SourceFinder = (path: string) => string | undefined;

/** Nothing is ever built, and build output that is committed still holds the old code. */
export function sourceFinder(tree: Tree, dir: string): SourceFinder {
  const files = tree.paths.filter((path) => isInside(path, dir)).map((path) => relativeTo(dir, path));
  const known = new Set(files);
  const exists = (path: string): boolean => {
    const [head = '', tail] = path.split('*');
    return tail === undefined ? known.has(path) : files.some((file) => file.startsWith(head) && file.endsWith(tail));
  };
  const tsconfig = tree.read(fileIn(dir, 'tsconfig.json')) ?? '';
  const folder = (option: string): string | undefined => {
    const value = new RegExp(`^[^/\\n]*"${option}"\\s*:\\s*"([^"]+)"`, 'm').exec(tsconfig)?.[1];
    return value && posix.normalize(`${value}/`);
  };
  const [outDir, rootDir] = [folder('outDir'), folder('rootDir')];

  return (written) => {
    const path = posix.normalize(written);
    const stem = path.replace(/(?:\.d)?\.[cm]?[jt]sx?$/, '');
    const parts = stem.split('/');
    const tails = [
      ...(outDir && stem.startsWith(outDir) ? [stem.slice(outDir.length)] : []),
      ...[1, 2]
        .filter((depth) => depth < parts.length && BUILD_FOLDER.test(parts[0] ?? ''))
        .map((depth) => parts.slice(depth).join('/')),
    ];
    const inSources = tails.flatMap((tail) =>
      [rootDir ?? 'src', 'src', 'source', ''].map((root) => posix.join(root, tail)),
    );
    const withExtensions = (base: string): string[] => [
      ...EXTENSIONS.map((extension) => base + extension),
      ...EXTENSIONS.map((extension) => `${base}/index${extension}`),
    ];
    const isHandWritten = known.has(path) && !tree.locked(fileIn(dir, path));
    const candidates = [...inSources.flatMap(withExtensions), path, ...withExtensions(stem)];
    return isHandWritten ? path : candidates.map((candidate) => posix.normalize(candidate)).find(exists);
  };
}

/** A manifest whose entry points lead to sources, so that other members can import it without a build. */
export function pointedAtSources(manifest: JsonObject, findSource: SourceFinder): JsonObject {
  const map = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(map);
    if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, map(inner)]));
    const source = typeof value === 'string' && /\.[cm]?[jt]s$/.test(value) ? findSource(value) : undefined;
    return source && source !== posix.normalize(String(value)) ? `./${source}` : value;
  };
  const fields = ['main', 'module', 'types', 'typings', 'exports', 'imports'];
  return Object.fromEntries(
    Object.entries(manifest).map(([key, value]) => [key, fields.includes(key) ? map(value) : value]),
  );
}
