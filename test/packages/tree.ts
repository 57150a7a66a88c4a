import { treeOf as treeOfTexts } from '../../src/migrate/tree.js';
import type { Tree } from '../../transforms/kit/migration.js';

/** A tree in memory. Objects are saved as JSON. */
export function treeOf(files: Record<string, string | object>): Tree {
  const texts = new Map(Object.entries(files).map(([path, content]) => [path, textOf(content)]));
  return treeOfTexts(texts);
}

export function textOf(content: string | object): string {
  return typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
}
