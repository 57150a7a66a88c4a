import { expect, it } from 'vitest';
import { restoredLockfile } from '../../src/packages/npm/install/lockfile-text.js';
import { textOf } from './tree.js';

const mirror = 'https://mirror.example/npm/';
const operator = { registry: mirror, routes: { allowed: [new URL(mirror)] } };
const restore = (family, lockfile, old, fresh) =>
  restoredLockfile(textOf(old), textOf(fresh), { family, lockfile }, operator);

it('keeps what another npm release wrote about a package that did not move', () => {
  const lock = (name, packages) => ({ name, lockfileVersion: 3, packages: { '': {}, ...packages } });
  const kept = { version: '1.0.0', integrity: 'a' };
  const added = { version: '2.0.0', integrity: 'b' };
  const fresh = lock('scratch', {
    'node_modules/kept': { ...kept, resolved: `${mirror}kept/-/kept-1.0.0.tgz`, license: 'MIT', peer: true },
    'node_modules/added': { ...added, resolved: `${mirror}added/-/added-2.0.0.tgz` },
  });
  expect(restore('npm', 'package-lock.json', lock('app', { 'node_modules/kept': kept }), fresh)).toBe(
    textOf(lock('app', { 'node_modules/kept': kept, 'node_modules/added': added })),
  );
});

it("keeps pnpm's leading document and its old notes on packages", () => {
  const body = (note) =>
    `lockfileVersion: '9.0'\n\npackages:\n\n  a@1.0.0:\n    resolution: {}\n${note}\nsnapshots:\n\n  a@1.0.0: {}\n`;
  const old = `---\nlockfileVersion: '9.0'\nimporters: {}\n\n---\n${body('')}`;
  expect(restore('pnpm', 'pnpm-lock.yaml', old, body('    deprecated: gone\n'))).toBe(old);
});

it("keeps Yarn's built-in patches and `built` flags", () => {
  const lock = (hash, meta) =>
    `__metadata:\n  version: 8\n\n"app@workspace:.":\n  version: 0\n${meta}  languageName: unknown\n\n"ts@patch:ts#builtin<compat/ts>":\n  checksum: ${hash}\n`;
  const old = lock('old', '  dependenciesMeta:\n    a:\n      built: true\n');
  expect(restore('berry', 'yarn.lock', old, lock('new', ''))).toBe(old);
});

it('refuses a new format, and an address of the mirror that it cannot rewrite', () => {
  const lock = (format, rest = '') => `__metadata:\n  version: ${format}\n${rest}`;
  expect(() => restore('berry', 'yarn.lock', lock(4), lock(10))).toThrow('from 4 to 10');
  const archive = `\n"a@npm:1":\n  resolution: "a@npm:1::__archiveUrl=${encodeURIComponent(mirror)}a.tgz"\n`;
  expect(() => restore('berry', 'yarn.lock', lock(8), lock(8, archive))).toThrow('address of the registry');
});
