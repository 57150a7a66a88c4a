import { expect, test } from 'vitest';
import { readTemplates } from '../../../transforms/a2a-v1/helpers/templates.js';
import { a2aV1 } from '../../../transforms/a2a-v1/index.js';
import { migrateFiles, readFixtures } from '../kit/fixture-runner.js';
import { typeErrors } from '../kit/type-check.js';
import { manifest } from './manifest.js';

const fixtures = readFixtures(new URL('fixtures', import.meta.url), manifest).filter(({ own }) =>
  [...own.keys()].some((path) => path.endsWith('.ts')),
);
const under = (name: string, files: Map<string, string>) =>
  [...files].map(([path, text]): [string, string] => [`${name}/${path}`, text]);

test('every fixture compiles against 0.3', { timeout: 240_000 }, () => {
  expect(
    typeErrors(new Map(fixtures.flatMap(({ name, input }) => under(name, input))), (specifier) =>
      specifier.replace('@a2a-js/sdk', 'a2a-sdk-v0'),
    ),
  ).toEqual([]);
});

test('every migrated fixture compiles against 1.x, but for lines with a blocker', { timeout: 240_000 }, async () => {
  const files = new Map<string, string>();
  const blocked = new Set<string>();
  for (const { name, input } of fixtures) {
    const result = await migrateFiles(a2aV1, input);
    for (const [path, text] of under(name, result.files)) files.set(path, text);
    for (const { severity, file, line } of result.findings)
      if (severity === 'blocker') blocked.add(`${name}/${file}:${line}`);
  }
  expect(typeErrors(files).filter(({ file, line }) => !blocked.has(`${file}:${line}`))).toEqual([]);
});

test('the helpers compile under the strictest settings, with and without the compatibility layer', {
  timeout: 240_000,
}, () => {
  const files = [true, false].flatMap((compat) =>
    readTemplates(compat).map(({ stem, source }): [string, string] => [`${stem}-${compat}.ts`, source]),
  );
  const strictest = {
    exactOptionalPropertyTypes: true,
    noUncheckedIndexedAccess: true,
    noImplicitReturns: true,
    verbatimModuleSyntax: true,
  };
  expect(typeErrors(new Map(files), undefined, strictest)).toEqual([]);
});
