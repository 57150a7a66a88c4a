import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SAMPLE, SDK_FAMILIES } from '../transforms/command-line.js';
import { migrations } from '../transforms/index.js';
import { pythonSdks } from '../transforms/python-sdks.js';

test('no file under src names an SDK or a migration', () => {
  const names = [
    ...migrations.flatMap(({ id, detects }) => [id, detects.name.split('/')[0]]),
    ...pythonSdks.keys(),
    ...SDK_FAMILIES.split(/, | or /),
  ].map((name) => name.replace(/^@/, '').toLowerCase());
  const files = readdirSync('src', { recursive: true }).filter((path) => path.endsWith('.ts'));
  const found = files.flatMap((path) => {
    const text = `${path}\n${readFileSync(`src/${path}`, 'utf8')}`.toLowerCase();
    return names.filter((name) => text.includes(name)).map((name) => `src/${path}: ${name}`);
  });
  expect(files).toContain('cli.ts');
  expect(found).toEqual([]);
});

test('the examples in --help name a migration and a rule that exist', async () => {
  const { rules } = await migrations.find(({ id }) => id === SAMPLE.migration).load();
  expect(rules.map(({ id }) => id)).toContain(SAMPLE.rule);
});
