import type { Tree } from '../../transforms/kit/migration.js';

/** A tree in memory. Objects are saved as JSON. */
export function treeOf(files: Record<string, string | object>): Tree {
  const texts = new Map(Object.entries(files).map(([path, content]) => [path, textOf(content)]));
  return { paths: [...texts.keys()], read: (path) => texts.get(path), locked: () => undefined };
}

export function textOf(content: string | object): string {
  return typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
}
