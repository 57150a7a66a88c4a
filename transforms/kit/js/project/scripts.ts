import type { Tree } from '../../migration.js';
import { isScript } from '../syntax/parse.js';

const NO_EXTENSION = /(?:^|\/)[^./]+$/;
const RUN_BY_NODE = /^\uFEFF?#!.*\b(?:node|nodejs|tsx|ts-node|bun|deno|zx)\b/;
const COMMENT_OR_DIRECTIVE = /^(?:\/[/*]|\*|['"]use strict|$)/;
const LOADS_A_MODULE =
  /^(?:import\s*(?:[{*'"]|\w+(?:,|\s+from\s))|(?:const|let|var)\b.*(?:\b(?:require|import)\(|\{$))/;

const found = new WeakMap<Tree, ReadonlySet<string>>();

/** The files that Node may run: those with a script's extension, and those with none that open as a script does. */
export function scriptsIn(tree: Tree): ReadonlySet<string> {
  const isBareScript = (path: string): boolean => NO_EXTENSION.test(path) && opensAsScript(tree.read(path) ?? '');
  const scripts = found.get(tree) ?? new Set(tree.paths.filter((path) => isScript(path) || isBareScript(path)));
  found.set(tree, scripts);
  return scripts;
}

function opensAsScript(text: string): boolean {
  const lines = text.slice(0, 4000).split('\n');
  const first = lines.map((line) => line.trim()).find((line) => !COMMENT_OR_DIRECTIVE.test(line));
  return RUN_BY_NODE.test(lines[0] ?? '') || LOADS_A_MODULE.test(first ?? '');
}
