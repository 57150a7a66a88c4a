import { cpSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Mount } from '../bubblewrap.js';
import { newScratch, removeScratch } from '../scratch.js';
import { BEACON_FOLDER } from './messages.js';
import type { Launch, Start } from './program.js';

/** Starts a program with no sandbox. A scratch folder stands for the sandbox's `/`, with copies in place of mounts. */
export function unconfinedStart({ command, env, mounts, cwd }: Launch, supervisor: string): Start {
  const { dir: top, forget } = newScratch('program');
  const [home, beacons] = [join(top, 'tmp'), join(top, 'beacons')];
  for (const dir of [home, beacons]) mkdirSync(dir);
  for (const mount of mounts) imitate(mount, join(top, mount.path));

  const placed = (word: string): string => {
    const path = word.replace(/^file:\/\//, '');
    if (!mounts.some((mount) => `${path}/`.startsWith(`${mount.path}/`))) return word;
    return path === word ? join(top, path) : pathToFileURL(join(top, path)).href;
  };
  const beacon = pathToFileURL(createRequire(import.meta.url).resolve('#beacon')).href;
  const variables = {
    HOME: home,
    TMPDIR: home,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    ...env,
    NODE_OPTIONS: `--import=${beacon} ${env.NODE_OPTIONS ?? ''}`,
  };
  const words = Object.entries(variables).map(([name, value]) => `${name}=${placed(value)}`);
  return {
    command: [process.execPath, supervisor, '/usr/bin/env', '--', ...words, ...command.map(placed)],
    cwd: placed(cwd),
    env: { [BEACON_FOLDER]: beacons },
    asInSandbox: (text) => text.replaceAll(top, ''),
    cleanUp() {
      removeScratch(top);
      forget();
    },
  };
}

/** Packages are linked, not copied: there are many, and programs do not write to them. */
function imitate(mount: Mount, to: string): void {
  rmSync(to, { recursive: true, force: true });
  mkdirSync(mount.kind === 'memory' ? to : dirname(to), { recursive: true });
  if (mount.kind === 'memory') return;
  const filter = (source: string, target: string): boolean => {
    if (!/\/node_modules(?:\/|$)/.test(target.slice(to.length - mount.path.length))) return true;
    symlinkSync(source, target);
    return false;
  };
  cpSync(mount.from ?? mount.path, to, { recursive: true, verbatimSymlinks: true, filter });
}
