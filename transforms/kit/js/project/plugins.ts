import { posix } from 'node:path';

const COMPUTED_IMPORT = /\b(?:import|require)\(\s*(?:\/\*.*?\*\/\s*)?(?:[\w$]|`[^`]*\$\{|['"][^'"]*['"]\s*\+)/;
const FOLDER = /['"`]((?:\.{1,2}\/)*[\w-]+(?:\/[\w-]+)*)\/?(?:['"`]|\$\{)/g;

/**
 * The scripts that a file loads by a computed path, as a plugin loader does: those in the folders that it names,
 * counted from its own folder.
 */
export function pluginsOf(path: string, text: string, scripts: readonly string[]): string[] {
  if (!COMPUTED_IMPORT.test(text)) return [];
  const folders = new Set([...text.matchAll(FOLDER)].map(([, folder = '']) => `${posix.join(path, '..', folder)}/`));
  return scripts.filter((script) => script !== path && [...folders].some((folder) => script.startsWith(folder)));
}
