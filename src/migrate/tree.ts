import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Tree } from '../../transforms/kit/migration.js';
import { pathMatcher } from '../config/path-matcher.js';
import { encodingOf, isBinary } from '../packages/binary.js';
import { messageOf, UserError } from '../user-error.js';
import { LIMITS, megabytes } from './limits.js';
import { patternsWithAttribute } from './tree/attributes.js';
import { hasGeneratedNotice, isBuildOutput, isMinified } from './tree/generated.js';
import { listFiles } from './tree/list-files.js';
import { isSource, mayHoldCode, standInOf, type Unread } from './tree/unread.js';
import { isVendored, splitVendoredPackages } from './tree/vendored.js';
import { journalIn } from './write/interrupted.js';

export interface FolderTree extends Tree {
  /** Whether the config ignores the path. Such a file is locked, and nothing is reported in it. */
  ignored(path: string): boolean;
  /** The files of vendored packages, which are not in `paths`. */
  readonly vendored: Tree;
  /** What may hold code and cannot be read. It is cheapest once the rules have read the sources. */
  unread(): Unread[];
}

/** Characters. Each migration and each plan reads every script more than once. */
const KEPT_TEXT = 64_000_000;

/** The files of a folder. Texts are read on demand, and only so many are kept that a large repository costs little memory. */
export function readTree(dir: string, ignorePaths: readonly string[] = []): FolderTree {
  if (journalIn(dir)) {
    throw new UserError(
      'A migration was interrupted while it wrote this folder. Run `sdkshift migrate` in it, which mends that.',
    );
  }
  const ignored = pathMatcher(ignorePaths);
  const listing = listFiles(dir);
  const { own, packaged } = splitVendoredPackages(listing.paths);
  // A program with no extension is opened only to see whether it is a script.
  const isTooLarge = (path: string): boolean =>
    (ignored(path) || extname(path) === '') && statSync(join(dir, path)).size > LIMITS.readableBytes;
  const paths = own.filter((path) => !isTooLarge(path));
  const [known, inVendoredPackage] = [new Set(paths), new Set(packaged)];
  const standIns = new Map<string, string | undefined>();
  const notUtf8 = new Set<string>();
  const kept = new Map<string, string>();
  let room = KEPT_TEXT;
  const read = (path: string): string | undefined => {
    if (kept.has(path) || !known.has(path)) return kept.get(path);
    const bytes = readBytes(dir, path);
    if (isBinary(path)) return bytes.toString(encodingOf(path));
    if (!isUtf8(bytes)) notUtf8.add(path);
    const text = searchable(bytes);
    if (!standIns.has(path)) standIns.set(path, standInOf(path, text));
    room -= text.length;
    if (room >= 0) kept.set(path, text);
    return text;
  };
  const whyUnread = (path: string): Unread | [] => {
    if (!standIns.has(path) && mayHoldCode(path)) read(path);
    const is = known.has(path) || !isSource(path) ? standIns.get(path) : 'too large';
    return is ? { path, is } : [];
  };

  const markedGenerated = pathMatcher(patternsWithAttribute(read('.gitattributes') ?? '', 'linguist-generated'));
  const sourceFolders = new Set(paths.flatMap((path) => /^(?:.*?\/)??src\//.exec(path) ?? []));
  const whyLocked = (path: string): string | undefined => {
    if (ignored(path)) return 'ignored by the config';
    if (isVendored(path)) return 'vendored';
    const text = read(path) ?? '';
    if (notUtf8.has(path)) return 'not UTF-8';
    // A lockfile is generated and may be large, yet it is ours to refresh.
    if (!isSource(path)) return undefined;
    if (Buffer.byteLength(text) > LIMITS.editableBytes) return `larger than ${megabytes(LIMITS.editableBytes)}`;
    const standIn = standIns.get(path);
    if (standIn) return standIn;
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
    unread: () => [...listing.unread, ...own.flatMap(whyUnread)],
    vendored: {
      paths: packaged,
      read: (path) => (inVendoredPackage.has(path) ? searchable(readBytes(dir, path)) : undefined),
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
