import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFixtures, readFolder } from '../kit/fixture-runner.js';
import { typeErrors } from '../kit/type-check.js';
import { manifest } from './manifest.js';

const fixtures = readFixtures(new URL('fixtures', import.meta.url), manifest).map((fixture) => {
  const list = join(fixture.dir, 'follow-ups.json');
  const followUps: { rule: string; severity: string }[] = existsSync(list)
    ? JSON.parse(readFileSync(list, 'utf8'))
    : [];
  return { ...fixture, followUps };
});

const installed = (specifier: string) => specifier.replace(/^@modelcontextprotocol\/sdk(.*?)(\.js)?$/, 'mcp-sdk-v1$1');

test('a fixture that compiles against v1 and gets no blocker compiles against v2', () => {
  const before = new Map<string, string>();
  const after = new Map<string, string>();
  for (const { name, dir, own, outputPath } of fixtures.filter(
    ({ followUps }) => !followUps.some(({ severity }) => severity === 'blocker'),
  )) {
    for (const [path, text] of readFolder(join(dir, 'output'))) after.set(`${name}/${path}`, text);
    for (const [path, text] of own) {
      before.set(`${name}/${path}`, text);
      after.set(`${name}/${path}`, existsSync(outputPath(path)) ? readFileSync(outputPath(path), 'utf8') : text);
    }
  }
  const fixtureOf = ({ file }: { file: string }) => file.split('/')[0];
  // Some are written for an early v1, or for a test runner or an ext-apps that is not installed.
  const unsound = new Set(typeErrors(before, installed).map(fixtureOf));
  expect(unsound.size).toBeLessThan(fixtures.length / 5);
  expect(typeErrors(after, installed).filter((error) => !unsound.has(fixtureOf(error)))).toEqual([]);
});
