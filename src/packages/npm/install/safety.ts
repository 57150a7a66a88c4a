import { posix } from 'node:path';
import semver from 'semver';
import { isBinary } from '../../binary.js';
import { isObject } from '../../json.js';
import { CannotInstall } from './cannot-install.js';
import { type OperatorSettings, PUBLIC_REGISTRIES, withSlash } from './operator-settings.js';
import { isPinnedSource, isRemoteRange } from './pinned-sources.js';
import type { ScratchCopy } from './scratch-copy.js';

/** The tree path that `path` means in `dir`; undefined when it leads out of the repository. */
function resolveInside(dir: string, path: string): string | undefined {
  if (/^[/~]|[\\%:$]/.test(path)) return undefined;
  const joined = posix.join(dir, path).replace(/\/+$/, '');
  return joined === '..' || joined.startsWith('../') ? undefined : joined.replace(/^\.$/, '');
}

export function requireInsideRepository(file: string, dir: string, path: string): string {
  const inside = resolveInside(dir, path);
  if (inside === undefined) throw new CannotInstall(`\`${file}\` refers to a path outside the repository`);
  return inside;
}

/**
 * Accepts a range that a registry or the repository itself provides, and one of git or a URL that `pinnedBy`, the text
 * of a lockfile, records. Returns the folders that it links to.
 */
export function requireSafeRange(file: string, dir: string, name: string, range: unknown, pinnedBy = ''): string[] {
  if (name.split(/[/\\]/).includes('..')) throw new CannotInstall(`\`${file}\` has a dependency whose name is a path`);
  if (isObject(range))
    return Object.entries(range).flatMap(([key, inner]) => requireSafeRange(file, dir, key, inner, pinnedBy));
  if (typeof range !== 'string') return [];
  if (isRemoteRange(range) && pinnedBy.includes(range)) return [];

  const path = /^(?:file:|link:|portal:|workspace:(?=[./])|(?=\.|\/|~\/))(.*)/s.exec(range)?.[1];
  if (/\.(?:tgz|tar|tar\.gz)$/i.test(range) && !range.includes('://')) {
    throw new CannotInstall(`\`${file}\` takes \`${name}\` from a local archive`);
  }
  if (path !== undefined) return [requireInsideRepository(file, dir, path)];

  const [, patched, patch] = /^patch:@?[^@]+@([^#]+)#(?:~\/)?([^:]+)/.exec(range) ?? [];
  if (patched && patch) {
    requireInsideRepository(file, dir, patch);
    return requireSafeRange(file, dir, name, patched.replace(/%3A/gi, ':'));
  }
  const versions = range.replace(/^(?:npm:|workspace:)(?:(?:@[\w.-]+\/)?[\w.-]+@|@[\w.-]+\/)?/, '');
  if (semver.validRange(versions, { loose: true }) !== null && !/[:/]/.test(versions)) return [];
  if (/^(?:[\w.^~-]*|catalog:[\w.-]*|\$[@\w./-]+)$/.test(versions)) return [];
  throw new CannotInstall(
    `\`${file}\` takes \`${name}\` from git or a URL, and only the configured registries are contacted`,
  );
}

export function isConfigured(url: string, operator: OperatorSettings): boolean {
  const mapped = withSlash(url).replace(PUBLIC_REGISTRIES, operator.registry);
  return URL.canParse(mapped) && operator.routes.allowed.some(({ host }) => host === new URL(mapped).host);
}

export function foreignRegistry(file: string, url: string): CannotInstall {
  const host = URL.canParse(url) ? `\`${new URL(url).host}\`` : 'a host';
  return new CannotInstall(
    `\`${file}\` names ${host}, which is not a registry in the npm settings that sdkshift runs with`,
  );
}

const SOURCES = /(?:"resolved": *"|^ +resolved "?|tarball: ['"]?|", ")([a-z+]+:\/\/[^\s"',}]+)/gm;
const FROM_GIT = /@(?:github:|git[+:@])|type: git\b/;
const LOCAL_PATHS =
  /(?:file:|portal:|directory: |"resolved": *")([/~][^\s"']*)|((?:link:|workspace:)?[^\s"':,]*\.\.[/\\][^\s"',]*)/g;

/** The addresses in a lockfile that are not on a configured registry. */
export function foreignSources(text: string, operator: OperatorSettings): string[] {
  const urls = [...text.matchAll(SOURCES)].map(([, url = '']) => url);
  return urls.filter((url) => !url.startsWith('http') || !isConfigured(url, operator));
}

/** A lockfile says where each package comes from and where it is put. With `lockOnly`, none is to be installed. */
export function requireSafeLockfile(
  file: string,
  text: string,
  { operator, sandbox }: ScratchCopy,
  lockOnly: boolean,
): void {
  if (isBinary(file)) {
    // Its strings are stored end to end, so a path that climbs cannot be followed to see whether it stays inside.
    if (!sandbox && /file:(?:[/~]|\.\.)/.test(text))
      throw new CannotInstall(`\`${file}\` may lead outside the repository`);
    return;
  }
  const url = foreignSources(text, operator).find((source) => !lockOnly || !isPinnedSource(source, text));
  if (url?.startsWith('http')) throw foreignRegistry(file, url);
  if (url) throw new CannotInstall(`\`${file}\` takes a package from git, which is never contacted`);
  if (text.includes('@exec:') || (!lockOnly && FROM_GIT.test(text)))
    throw new CannotInstall(`\`${file}\` has a package that is not from a registry`);
  // In the sandbox, a path that leads out finds nothing.
  if (sandbox) return;

  if (/\\[uUx/\r\n]|%2e/i.test(text)) throw new CannotInstall(`\`${file}\` has escapes that no package manager writes`);
  for (const line of text.split('\n').filter((candidate) => /\.\.|[:" ][/~]/.test(candidate))) {
    if (line.length > 4096) throw new CannotInstall(`\`${file}\` is not laid out as a package manager writes it`);
    for (const [, absolute, relative] of line.matchAll(LOCAL_PATHS)) {
      // A link between members is only a symbolic link, and nothing of ours follows one out of the copy.
      if (!/^(?:link|workspace):/.test(relative ?? ''))
        requireInsideRepository(file, posix.dirname(file), absolute ?? relative ?? '');
    }
  }
}

export function requireSafePatch(file: string, text: string): void {
  const headers = text.match(/^(?:diff |--- |\+\+\+ |rename |copy |new (?:file )?mode ).*/gm) ?? [];
  if (headers.some((header) => /[ /\\]\.\.[/\\]|mode 120000| \/(?!dev\/null)/.test(header))) {
    throw new CannotInstall(`\`${file}\` patches a path outside its package`);
  }
}
