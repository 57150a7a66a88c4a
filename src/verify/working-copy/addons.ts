import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringsAt } from '../../packages/json.js';
import { hostNpm } from '../../packages/npm/install/programs.js';
import { quoted, type Shell } from '../../sandbox/shell/shell.js';
import type { InstalledPackage } from './modules.js';

// An install downloads a native addon, which the sandbox cannot. One is compiled there instead, and since that is slow,
// only once a program has missed it.

const MISSING = /Could not locate the bindings file|No native build was found|Cannot find module '[^'\n]*\.node'/;
const PACKAGE_IN_PATH = /node_modules\/((?:@[\w.-]+\/)?\w[\w.-]*)\//g;
const COMPILE_MS = 2 * 60_000;
const NODE_PREFIX = dirname(dirname(process.execPath));

/** The packages that a program's output names, if it says that an addon is missing. */
export function packagesLackingAddons(output: string): string[] {
  if (!MISSING.test(output)) return [];
  return [...new Set([...output.matchAll(PACKAGE_IN_PATH)].flatMap(([, name]) => name ?? []))].sort();
}

/** What a compiler needs, and the sandbox does not hold anyway. */
export function compilerFolders(): string[] {
  return ['/usr/include', '/usr/libexec/gcc', join(NODE_PREFIX, 'include/node')].filter((dir) => existsSync(dir));
}

/** Compiles those of the named packages that have an addon, each once, and gives the paths of the binaries. */
export type AddonBuilder = (names: readonly string[]) => Promise<string[]>;

/** `packages` are those whose install scripts the owner allows. */
export function addonBuilder(shell: Shell, packages: readonly InstalledPackage[]): AddonBuilder {
  const builds = new Map<string, Promise<string[]>>();
  return async (names) => {
    const binaries: string[] = [];
    for (const each of packages) {
      if (!names.includes(String(each.manifest.name)) || shell.read(`${each.dir}/binding.gyp`) === undefined) continue;
      const build = builds.get(each.dir) ?? compile(shell, each);
      builds.set(each.dir, build);
      binaries.push(...(await build));
    }
    return binaries;
  };
}

async function compile(shell: Shell, { dir, manifest }: InstalledPackage): Promise<string[]> {
  const modules = join(hostNpm().dir, 'node_modules');
  const env = {
    npm_config_node_gyp: join(modules, 'node-gyp/bin/node-gyp.js'),
    npm_config_nodedir: NODE_PREFIX,
    // Unoptimised, SQLite takes seconds where it would take minutes.
    CFLAGS: '-O0',
    CXXFLAGS: '-O0',
    JOBS: 'max',
  };
  const path = `PATH="$PATH":${quoted(join(modules, '@npmcli/run-script/lib/node-gyp-bin'))}`;
  const script = stringsAt(manifest, 'scripts').install ?? 'node-gyp rebuild';
  const options = { dir, timeoutMs: COMPILE_MS, env };
  if (!(await shell.run(`${path}\n${script}`, options)).ok) return [];
  const { output } = await shell.run("find . -name node_modules -prune -o -name '*.node' -print", options);
  return output.split('\n').flatMap((line) => (line.endsWith('.node') ? `${dir}/${line}` : []));
}
