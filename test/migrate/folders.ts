import { execFileSync } from 'node:child_process';
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export type Files = Record<string, string | Buffer>;

/** A folder with these files, which is removed when the test ends. */
export function folder(files: Files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'folder-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  write(dir, files);
  return dir;
}

/** The same, as a git repository with everything committed that is not ignored. */
export function repository(files: Files) {
  const dir = folder(files);
  git(dir, 'init', '-q');
  commit(dir);
  return dir;
}

export function write(dir: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}

export function git(dir: string, ...args: string[]) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  return execFileSync('git', ['-C', dir, ...identity, ...args], { encoding: 'utf8', stdio: 'pipe' });
}

export function commit(dir: string) {
  git(dir, 'add', '-A');
  git(dir, 'commit', '-qm', 'step', '--allow-empty');
}

/** Every entry outside `.git`, with its mode and bytes. */
export function snapshot(dir: string) {
  const paths = readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter((path) => !/^\.git(\/|$)/.test(path));
  return Object.fromEntries(
    paths.sort().map((path) => {
      const stats = lstatSync(join(dir, path));
      return [path, [stats.mode, stats.isFile() ? readFileSync(join(dir, path), 'latin1') : '']];
    }),
  );
}
