export interface Outline {
  [key: string]: Outline | string;
}

const ENTRY = /^( *)(?:'([^']*)':|"([^"]*)"(?::(?= |$)|(?= ))|([^\s#-].*?):(?= |$)|([^\s#-]\S*)(?= )) *(.*)$/;

/**
 * Reads the indented `key: value` lines of pnpm's and Yarn's lockfiles, and Yarn 1's `key value`. A YAML parser takes
 * seconds on a large lockfile, and cannot read Yarn 1's at all. Lists are dropped; inline maps stay text.
 */
export function parseOutline(text: string): Outline {
  const root: Outline = Object.create(null);
  const open = [{ indent: -1, node: root }];
  for (const line of text.split(/\r?\n/)) {
    const match = ENTRY.exec(line);
    if (!match) continue;
    const indent = match[1]?.length ?? 0;
    const key = match[2] ?? match[3] ?? match[4] ?? match[5] ?? '';
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const parent = open.at(-1)?.node ?? root;
    if (match[6]) {
      parent[key] = match[6].replace(/^(['"])(.*)\1$/, '$2');
    } else {
      const node: Outline = Object.create(null);
      parent[key] = node;
      open.push({ indent, node });
    }
  }
  return root;
}
