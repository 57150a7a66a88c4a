import type { DependencyChange, Tree } from '../../../transforms/kit/migration.js';
import { editJson } from '../edit-json.js';
import { objectAt, parseLeniently } from '../json.js';

export function apply(tree: Tree, changes: readonly DependencyChange[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { manifest, section, name, range } of changes) {
    const text = texts.get(manifest) ?? tree.read(manifest) ?? '';
    const written = Object.keys(objectAt(parseLeniently(text), section)).find((key) => key.toLowerCase() === name);
    texts.set(manifest, editJson(text, [section, written ?? name], range));
  }
  return texts;
}
