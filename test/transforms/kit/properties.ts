import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isScript, parseScript } from '../../../transforms/kit/js/syntax/parse.js';
import type { Migration } from '../../../transforms/kit/migration.js';
import { type Files, migrateFiles, readFixtures } from './fixture-runner.js';
import { open } from './open.js';
import { meaningOf, RESTYLINGS, restyle } from './restyle.js';

const RUNS = {
  seed: Number(process.env.PROPERTY_SEED ?? 7),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 25),
  endOnFailure: true,
};

/** Edits that a person might make to a line and its neighbour. Most leave a file that still parses. */
const MUTATIONS: ((lines: string[], at: number) => string[])[] = [
  (lines, at) => lines.toSpliced(at, 1),
  (lines, at) => lines.toSpliced(at, 0, '// a note'),
  (lines, at) => lines.toSpliced(at, 2, lines[at + 1] ?? '', lines[at] ?? ''),
  (lines, at) => lines.toSpliced(at, 2, `${lines[at]} ${lines[at + 1] ?? ''}`),
  (lines, at) => lines.with(at, (lines[at] ?? '').replaceAll(', ', ', /* then */ ')),
  (lines, at) => lines.with(at, (lines[at] ?? '').replaceAll(', ', ', // then\n')),
  (lines, at) => lines.with(at, (lines[at] ?? '').replace(/(?<=\w)\.(?=\w)/, '?.')),
];

const parses = (path: string, text: string) => open({ [path]: text }).file(path) !== undefined;

/** Declares the seeded properties that every migration of scripts must have, over its fixtures. */
export function testProperties(migration: Migration, folder: URL, manifest: object) {
  const fixtures = new Map(readFixtures(folder, manifest).map(({ name, input }) => [name, input]));
  const anyFixture = fc.constantFrom(...fixtures.keys());
  const outcome = async (input: Files) => {
    const { files, findings } = await migrateFiles(migration, input);
    const followUps = findings.map(({ rule, severity, file }) => `${file} ${rule} ${severity}`).sort();
    return { files, summary: { followUps, meanings: [...files].map(([path, text]) => [path, meaningOf(path, text)]) } };
  };

  test('quotes, semicolons, tabs, CRLF, a BOM and import aliases do not change what is done', async () => {
    const styles = fc.subarray(Object.keys(RESTYLINGS), { minLength: 1 });
    const property = fc.asyncProperty(anyFixture, styles, async (name, chosen) => {
      const input = fixtures.get(name) ?? new Map();
      const restyled = restyle(input, chosen);
      const [plain, styled] = [await outcome(input), await outcome(restyled)];
      expect(styled.summary).toEqual(plain.summary);
      for (const [path, before] of restyled) {
        const after = styled.files.get(path) ?? '';
        expect(after.startsWith('\uFEFF')).toBe(before.startsWith('\uFEFF'));
        if (!/(?<!\r)\n/.test(before)) expect(after).not.toMatch(/(?<!\r)\n/);
      }
    });
    await fc.assert(property, RUNS);
  });

  test('a mutated fixture gives output that parses, keeps its comments, and is not changed by a second run', async () => {
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(MUTATIONS.length - 1)), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(anyFixture, edits, async (name, chosen) => {
      const input = new Map(fixtures.get(name));
      const scripts = [...input.keys()].filter(isScript);
      for (const [file, line, mutation] of scripts.length > 0 ? chosen : []) {
        const path = scripts[file % scripts.length] ?? '';
        const lines = input.get(path)?.split('\n') ?? [];
        const text = MUTATIONS[mutation]?.(lines, line % lines.length).join('\n') ?? '';
        if (parses(path, text)) input.set(path, text);
      }
      const { files } = await migrateFiles(migration, input);
      for (const path of scripts.filter((script) => parses(script, input.get(script) ?? ''))) {
        const comments = (text = '') => parseScript(path, text).comments?.length ?? 0;
        expect(comments(files.get(path)), `${input.get(path)}\nbecame\n${files.get(path)}`).toBeGreaterThanOrEqual(
          comments(input.get(path)),
        );
      }
      expect((await migrateFiles(migration, files)).files).toEqual(files);
    });
    await fc.assert(property, RUNS);
  });
}
