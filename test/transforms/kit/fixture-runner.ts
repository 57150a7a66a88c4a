import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { treeOf } from '../../../src/migrate/tree.js';
import { packageSystems, readPackages } from '../../../src/packages/manifests.js';
import type { Migration, Settings } from '../../../transforms/kit/migration.js';

/*
 * A fixture is a folder:
 *   input.ts, output.ts   one file, in any extension; no output means that nothing changes
 *   input/, output/       several files; output/ holds those that change, manifests too if input/ has its own
 *   follow-ups.json       rule, severity, file, line and message of every follow-up; absent when there is none
 * `UPDATE_FIXTURES=1` writes the outputs and follow-ups, to be read before they are committed.
 */

export type Files = Map<string, string>;

export function readFolder(dir: string): Files {
  const entries = existsSync(dir) ? readdirSync(dir, { recursive: true, withFileTypes: true }) : [];
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.sort().map((path) => [relative(dir, path), readFileSync(path, 'utf8')]));
}

/** Runs a migration on files in memory. `files` is the whole result, manifests included. */
export async function migrateFiles(migration: Migration, input: Files, settings: Partial<Settings> = {}) {
  const tree = treeOf(input);
  const output = await (await migration.load()).migrate({
    tree,
    packages: readPackages(tree, migration.ecosystem),
    settings: { a2aLegacyCompat: true, ...settings },
  });
  const rewritten = treeOf(new Map([...input, ...output.files]));
  const manifests = await packageSystems[migration.ecosystem].apply(rewritten, output.dependencies);
  return { ...output, files: new Map([...input, ...output.files, ...manifests]) };
}

/** Every fixture in a folder. `manifest` is the package.json of those that bring none. */
export function readFixtures(folder: URL, manifest: object) {
  return readdirSync(folder).map((name) => {
    const dir = join(fileURLToPath(folder), name);
    const single = readdirSync(dir).find((file) => file.startsWith('input.'));
    const own = single ? new Map([[single, readFileSync(join(dir, single), 'utf8')]]) : readFolder(join(dir, 'input'));
    const outputPath = (path: string) =>
      join(dir, path === single ? path.replace('input', 'output') : `output/${path}`);
    return {
      name,
      dir,
      own,
      outputPath,
      input: new Map([['package.json', `${JSON.stringify(manifest, null, 2)}\n`], ...own]),
    };
  });
}

/** Declares a test for each fixture: whole files and follow-ups are as expected, and a second run changes nothing. */
export function testFixtures(migration: Migration, folder: URL, manifest: object) {
  for (const { name, dir, own, input, outputPath } of readFixtures(folder, manifest)) {
    test(name, async () => {
      const first = await migrateFiles(migration, input);
      const compared = [...first.files].filter(([path]) => path !== 'package.json' || own.has(path));
      const followUps = first.findings.map(({ rule, severity, file, line, message }) => ({
        rule,
        severity,
        file,
        line,
        message,
      }));
      const followUpsPath = join(dir, 'follow-ups.json');

      if (process.env.UPDATE_FIXTURES) {
        const write = (path: string, text: string | false) => {
          rmSync(path, { force: true });
          if (text === false) return;
          mkdirSync(dirname(path), { recursive: true });
          writeFileSync(path, text);
        };
        rmSync(join(dir, 'output'), { recursive: true, force: true });
        for (const [path, text] of compared) write(outputPath(path), text !== input.get(path) && text);
        write(
          followUpsPath,
          followUps.length > 0 && `[\n${followUps.map((item) => `  ${JSON.stringify(item)}`).join(',\n')}\n]\n`,
        );
      }

      const expected = new Map([...own, ...readFolder(join(dir, 'output'))]);
      for (const path of own.keys())
        if (existsSync(outputPath(path))) expected.set(path, readFileSync(outputPath(path), 'utf8'));
      expect(Object.fromEntries(compared)).toEqual(Object.fromEntries(expected));
      expect(followUps).toEqual(existsSync(followUpsPath) ? JSON.parse(readFileSync(followUpsPath, 'utf8')) : []);

      const known = (await migration.load()).rules.map(({ id }) => id);
      expect(known).toEqual(expect.arrayContaining([...followUps.map(({ rule }) => rule), ...first.rewrites.keys()]));
      expect((await migrateFiles(migration, first.files)).files).toEqual(first.files);
    });
  }
}
