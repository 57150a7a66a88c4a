import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Tree } from '../../transforms/kit/migration.js';
import { messageOf, UserError } from '../user-error.js';
import { LIMITS, megabytes } from './limits.js';
import { hasGeneratedNotice, isBuildOutput, isMinified } from './tree/generated.js';
import { pathMatcher, patternsWithAttribute } from './tree/globs.js';
import { listFiles } from './tree/list-files.js';
import { isVendored, splitVendoredPackages } from './tree/vendored.js';

export interface FolderTree extends Tree {
  /** Whether the config ignores the path. Such a file is locked, and nothing is reported in it. */
  ignored(path: string): boolean;
  /** The manifests of vendored packages, whose files are not in `paths`. */
  readonly vendoredManifests: Tree;
}

const SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte|astro|php)$/i;

export const isSource = (path: string): boolean => SOURCE.test(path);

/** The files of a folder. Texts are read on demand and not kept, so a large repository costs little memory. */
export function readTree(dir: string, ignorePaths: readonly string[] = []): FolderTree {
  const ignored = pathMatcher(ignorePaths);
  const { own, manifests } = splitVendoredPackages(listFiles(dir));
  const paths = own.filter((path) => !ignored(path) || statSync(join(dir, path)).size <= LIMITS.readableBytes);
  const known = new Set(paths);
  const read = (path: string): string | undefined => (known.has(path) ? searchable(readBytes(dir, path)) : undefined);

  const markedGenerated = pathMatcher(patternsWithAttribute(read('.gitattributes') ?? '', 'linguist-generated'));
  const sourceFolders = new Set(paths.flatMap((path) => /^(?:.*?\/)??src\//.exec(path) ?? []));
  const whyLocked = (path: string): string | undefined => {
    if (ignored(path)) return 'ignored by the config';
    if (isVendored(path)) return 'vendored';
    const bytes = readBytes(dir, path);
    if (!isUtf8(bytes)) return 'not UTF-8';
    // A lockfile is generated and may be large, yet it is ours to refresh.
    if (!SOURCE.test(path)) return undefined;
    if (bytes.length > LIMITS.editableBytes) return `larger than ${megabytes(LIMITS.editableBytes)}`;
    const text = bytes.toString();
    if (isMinified(path, text)) return 'minified';
    const built = isBuildOutput(path, known, (root) => sourceFolders.has(`${root}src/`));
    return built || markedGenerated(path) || hasGeneratedNotice(text) ? 'generated' : undefined;
  };
  const reasons = new Map<string, string | undefined>();

  return {
    paths,
    read,
    ignored,
    locked(path) {
      if (known.has(path) && !reasons.has(path)) reasons.set(path, whyLocked(path));
      return reasons.get(path);
    },
    vendoredManifests: {
      paths: manifests.filter((path) => !ignored(path)),
      read: (path) => (manifests.includes(path) ? searchable(readBytes(dir, path)) : undefined),
      locked: () => 'vendored',
    },
  };
}

/** `base` as it would be with these files written. */
export function overlay(base: Tree, files: ReadonlyMap<string, string>): Tree {
  const known = new Set(base.paths);
  const added = [...files.keys()].filter((path) => !known.has(path));
  return {
    paths: added.length > 0 ? [...base.paths, ...added].sort() : base.paths,
    read: (path) => files.get(path) ?? base.read(path),
    locked: (path) => base.locked(path),
  };
}

/** A tree that holds these texts and nothing else. */
export function treeOf(files: ReadonlyMap<string, string>): Tree {
  return { paths: [...files.keys()].sort(), read: (path) => files.get(path), locked: () => undefined };
}

/** A file that is not UTF-8 is never written back. Without the NULs of UTF-16, an SDK's name in it is still found. */
function searchable(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : bytes.toString().replaceAll('\0', '');
}

function readBytes(dir: string, path: string): Buffer {
  const file = join(dir, path);
  try {
    if (statSync(file).size <= LIMITS.readableBytes) return readFileSync(file);
  } catch (error) {
    throw new UserError(`Cannot read ${path} (${messageOf(error)}). Make it readable, or have git ignore it.`);
  }
  const limit = megabytes(LIMITS.readableBytes);
  throw new UserError(
    `${path} is larger than ${limit}, the limit. Add it to the ignored paths in .github/sdkshift.yml.`,
  );
}
