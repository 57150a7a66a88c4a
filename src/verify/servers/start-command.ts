import { posix } from 'node:path';
import type { Tree } from '../../../transforms/kit/migration.js';
import { readJsonOrYaml, stringsAt } from '../../packages/json.js';
import { dirOf, fileIn, isInside, relativeTo, SCRIPT } from '../../packages/paths.js';
import { sourceFinder } from '../source-finder.js';

/** One way to start a program with Node. */
export interface Entry {
  /** Tree paths. */
  readonly file: string;
  readonly cwd: string;
  /** The path that the repository starts it by, where that is the build of `file`. */
  readonly built?: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Tried only while no earlier entry has answered. */
  readonly fallback?: boolean;
  /** No `bin` or script names it, so it may be there to be imported. */
  readonly unnamed?: boolean;
  /** A program of ours that serves what `file` exports, where the repository starts no server itself. */
  readonly host?: string;
}

/** An entry, with what sdkshift has made up for it. */
export interface Start extends Entry {
  readonly placeholders?: { readonly env: Readonly<Record<string, string>>; readonly args: readonly string[] };
  /** Whether the sources are put where their build would be. */
  readonly asBuilt?: boolean;
  /** Whether it runs on Bun, in place of Node. */
  readonly onBun?: boolean;
  /** Commands that it looks for, and gets empty stand-ins of. */
  readonly programs?: readonly string[];
  /** The packages whose native addons are compiled for it. */
  readonly addons?: readonly string[];
}

/**
 * Reads a command line for the script that it runs and that script's arguments. The runner (`node`, `tsx`, `bun`,
 * `nodemon`) and its flags are dropped, as no build step or shell is run.
 */
export function entryOf(tree: Tree, cwd: string, command: string, depth = 0): Entry | undefined {
  const steps = command.split(/&&|;/);
  const folder = /^\s*cd\s+(\S+)/.exec(steps[0] ?? '')?.[1];
  const dir = folder ? posix.join(cwd, folder).replace(/^\.$|\/$/, '') : cwd;
  const words = (steps.at(-1)?.match(/(?:[^\s"']+|"[^"]*"|'[^']*')+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
  const envOf = (list: readonly string[]): Record<string, string> =>
    Object.fromEntries(list.filter((word) => /^[A-Z_]\w*=/.test(word)).map((word) => word.split(/=(.*)/s, 2)));

  const runner = words.findIndex((word) => /^(?:npm|pnpm|yarn|bun)$/.test(word));
  const [name = '', ...extra] = words
    .slice(runner + 1)
    .filter((word) => !['run', '--', '-s', '--silent'].includes(word));
  const script =
    runner === -1 ? undefined : stringsAt(readJsonOrYaml(tree, fileIn(dir, 'package.json')), 'scripts')[name];
  if (typeof script === 'string' && depth < 3) {
    const inner = entryOf(tree, dir, script, depth + 1);
    return (
      inner && { ...inner, args: [...inner.args, ...extra], env: { ...envOf(words.slice(0, runner)), ...inner.env } }
    );
  }

  for (const [index, word] of words.entries()) {
    const isPreloaded = /^(?:-r|--require|--import|--loader|--config|-c)$/.test(words[index - 1] ?? '');
    if (index === 0 && !word.includes('/')) continue;
    if (isPreloaded || word.startsWith('-') || !(SCRIPT.test(word) || /^\.$|\//.test(word))) continue;
    const path = posix.join(dir, word);
    const file = sourceAt(tree, path);
    if (file)
      return {
        file,
        ...builtAs(file, path),
        cwd: dir,
        args: words.slice(index + 1),
        env: envOf(words.slice(0, index)),
      };
  }
  return undefined;
}

/** A build at another depth than its source finds other files at the same relative paths. */
export function builtAs(file: string, path: string): Pick<Entry, 'built'> {
  return SCRIPT.test(path) && path.split('/').length > file.split('/').length ? { built: path } : {};
}

function sourceAt(tree: Tree, path: string): string | undefined {
  const { main } = readJsonOrYaml(tree, posix.join(path, 'package.json'));
  const target = typeof main === 'string' ? posix.join(path, main) : path;
  const packageDir = tree.paths
    .filter((candidate) => posix.basename(candidate) === 'package.json')
    .map(dirOf)
    .filter((dir) => isInside(target, dir))
    .sort((a, b) => b.length - a.length)[0];
  const source = packageDir === undefined ? undefined : sourceFinder(tree, packageDir)(relativeTo(packageDir, target));
  return source && fileIn(packageDir ?? '', source);
}
