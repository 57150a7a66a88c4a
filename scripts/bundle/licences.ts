import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The name, the version and the licence of each package that one of these files belongs to. */
export function licencesOf(files: readonly string[]): string {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = [...folders].map((folder) => {
    const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
    const { name, version, license = 'see below' } = JSON.parse(read('package.json'));
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
    return [`== ${name}@${version} (${license})`, ...texts.map(read)].join('\n\n');
  });
  return `${[...new Set(notices)].sort().join('\n\n')}\n`;
}
