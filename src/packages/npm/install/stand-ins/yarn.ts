import { fileIn } from '../../../paths.js';
import { isRemoteRange } from '../pinned-sources.js';
import { NAME, type StandIn } from './stand-in.js';

const EMPTY_ARCHIVE = '\0'.repeat(1024);

/** Yarn 1 picks its way of fetching by the range, so that becomes a tag, which any locked version satisfies. */
export const forYarn: StandIn = (files, dir, lockfile) => {
  const tags = new Map<string, string>();
  const patterns = new Map<string, string>();
  const bodies = new Map<string, string>();
  const entry = /^([^\s#].*):\n((?: .*\n)+)/gm;
  const withTag = (pattern: string): string => {
    const [, name, range = ''] = /^"?(@?[^@]+)@(.*?)"?$/.exec(pattern) ?? [];
    if (!isRemoteRange(range)) return pattern;
    const tag = tags.get(range) ?? `${NAME}-${tags.size}`;
    tags.set(range, tag);
    patterns.set(`${name}@${tag}`, pattern);
    return `"${name}@${tag}"`;
  };
  const replaced = (files.get(lockfile) ?? '').replace(entry, (all, header: string, body: string) => {
    const tagged = header.split(', ').map(withTag).join(', ');
    if (tagged === header) return all;
    const archive = `.${NAME}-${bodies.size}.tar`;
    files.set(fileIn(dir, archive), EMPTY_ARCHIVE);
    bodies.set(archive, body);
    const local = body.replace(/^ {2}resolved .*/m, `  resolved "file:./${archive}"`);
    return `${tagged}:\n${local.replace(/^ {2}(?:integrity|uid) .*\n/gm, '')}`;
  });
  files.set(lockfile, replaced);

  for (const [path, text] of files) {
    if (path !== lockfile && !path.endsWith('package.json')) continue;
    // Only the value of a manifest's entry, or of a locked package's dependency.
    const value = path === lockfile ? /^( {4}\S+ )"?([^\s"]+)"?$/gm : /^( {4,}"[^"]+": )"([^"]+)"/gm;
    const swap = (all: string, key: string, range: string): string =>
      tags.has(range) ? `${key}"${tags.get(range)}"` : all;
    files.set(path, text.replace(value, swap));
  }

  const ranges = new Map([...tags].map(([range, tag]) => [tag, /^[a-z][^:]*$/i.test(range) ? range : `"${range}"`]));
  return (fresh) =>
    fresh.replace(entry, (_, header: string, body: string) => {
      const own = header.split(', ').map((pattern) => patterns.get(pattern.replaceAll('"', '')) ?? pattern);
      const kept = bodies.get(/^ {2}resolved "file:\.\/([^"#]+)/m.exec(body)?.[1] ?? '');
      return `${own.join(', ')}:\n${kept ?? body.replace(/\S+$/gm, (word) => ranges.get(word) ?? word)}`;
    });
};
