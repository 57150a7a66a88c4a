import { overlay, readTree } from '../../src/migrate/tree.js';
import { verify } from '../../src/verify/verify.js';
import { folder } from '../migrate/folders.js';
import { textOf } from '../packages/tree.js';

const texts = (files) => Object.entries(files).map(([path, content]) => [path, textOf(content)]);

/** Verifies a hand-made migration: `changes` laid over `files`. */
export async function verified(files, changes, { wire, sdk = '@x/sdk', prepare = (_dir) => {}, ...options } = {}) {
  const dir = folder(Object.fromEntries(texts(files)));
  prepare(dir);
  const before = readTree(dir);
  const after = overlay(before, new Map(texts(changes)));
  const migration = { id: 'm', ecosystem: 'npm', detects: { name: sdk, versions: '<2' } };
  const result = await verify({
    dir,
    before,
    after,
    changed: Object.keys(changes),
    migrations: [{ migration, wire }],
    ...options,
  });
  const [types, wireCheck] = result.verification;
  return { types, wire: wireCheck, findings: result.findings };
}
