import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readLocalConfig } from '../../src/config/local.js';
import { parseConfig } from '../../src/config/parse.js';
import { pathMatcher } from '../../src/config/path-matcher.js';
import { folder } from '../migrate/folders.js';

const PATH = '.github/sdkshift.yml';
const read = (files, prepare = (_dir: string) => {}) => {
  const dir = folder(files);
  prepare(dir);
  return readLocalConfig(dir, []);
};
const ignoring = (...patterns: string[]) => parseConfig(`ignorePaths: ${JSON.stringify(patterns)}`, PATH, []);

test('a config that is there and cannot be read names the cause', async () => {
  const link = (target: string, path: string) => (dir: string) => symlinkSync(target, join(dir, path));
  await expect(read({ [PATH]: Buffer.from('\uFEFFenabled: false', 'utf16le') })).rejects.toThrow(/not UTF-8/);
  await expect(read({ [PATH]: Buffer.from('ignorePaths: [é]', 'latin1') })).rejects.toThrow(/not UTF-8/);
  await expect(read({ '.github/x': '' }, link('gone.yml', PATH))).rejects.toThrow(/leads nowhere/);
  await expect(read({}, link('gone', '.github'))).rejects.toThrow(/leads nowhere/);
  await expect(read({ [`${PATH}/x`]: '' })).rejects.toThrow(/is not a file/);
  await expect(read({ [PATH]: '', '.github/sdkshift.yaml': '' })).rejects.toThrow(/keep one of them/);
  // Node refuses to read a file of this size, with another message.
  const grow = (dir: string) => truncateSync(join(dir, PATH), 3 * 2 ** 30);
  await expect(read({ [PATH]: '' }, grow)).rejects.toThrow(/longer than 100000/);
});

test('another letter case is the same config', async () => {
  expect((await read({ '.GitHub/SDKshift.YML': 'enabled: false' })).enabled).toBe(false);
});

test.each([
  ['src\\legacy', /backslash/],
  ['src\\*.js', /backslash/],
  ['../shared', /inside it/],
  ['C:/work/legacy', /inside it/],
  ['src/*.{js,ts}', /alternatives/],
  ['src/@(a|b)/', /alternatives/],
  ['legacy/, examples/', /several patterns/],
  ['^legacy/', /regular expression/],
  ['legacy/.*\\.js', /backslash/],
  [' legacy', /white space/],
  ['#old', /comment/],
  ['app/[id', /not closed/],
  ['src//old', /matches no path/],
  ['!src/', /no earlier pattern/],
])('the pattern %j is refused', (pattern, cause) => {
  expect(() => ignoring(pattern)).toThrow(cause);
});

test('an exception that git would not honour is refused, and one that it would is taken', () => {
  expect(() => ignoring('legacy/', '!legacy/keep.js')).toThrow(/:1: ignorePaths.1 cannot take back/);
  expect(() => parseConfig('ignorePaths:\n  - a/*\n  - !a/b\n', PATH, [])).toThrow(/:3: .*needs quotes/);
  const patterns = ['legacy/*', '!legacy/keep.js', './a b/', '**/.*', 'app/(shop)/', '*.[jt]s', '\\#old', '/top'];
  expect(ignoring(...patterns).ignorePaths).toEqual(patterns);
});

test("a router's folder in brackets is matched by its name", () => {
  expect(pathMatcher(['app/[transport]/'])('app/[transport]/route.ts')).toBe(true);
  expect(pathMatcher(['*.[jt]s'])('a.ts')).toBe(true);
});
