import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { readTree } from '../../src/migrate/tree.js';
import { JOURNAL, journalIn } from '../../src/migrate/write/interrupted.js';
import { recoverFolder } from '../../src/migrate/write/recover.js';
import { writeChanges } from '../../src/migrate/write/write.js';
import { folder, snapshot, write } from './folders.js';

vi.mock('node:fs', { spy: true });
beforeEach(() => void vi.resetAllMocks());

const files = { 'a.js': 'old a', 'src/b.js': 'old b' };
const changes = [
  { path: 'a.js', before: 'old a', after: 'new a' },
  { path: 'src/new/deep/c.js', after: 'added' },
  { path: 'src/b.js', before: 'old b', after: 'new b' },
];
const real = await vi.importActual<typeof fs>('node:fs');

/** Copies of the folder as a kill would leave it before each change that `work` makes on disk. */
async function statesDuring(dir: string, work: () => unknown) {
  const states: string[] = [];
  const { writeFileSync, renameSync, rmSync, rmdirSync } = fs;
  for (const [call, spy] of Object.entries({ writeFileSync, renameSync, rmSync, rmdirSync })) {
    vi.mocked(spy).mockImplementation((...args: unknown[]) => {
      const copy = folder();
      real.cpSync(dir, copy, { recursive: true });
      states.push(copy);
      return Reflect.apply(real[call], undefined, args);
    });
  }
  await work();
  vi.resetAllMocks();
  return states;
}

function recover(dir: string) {
  const name = journalIn(dir);
  if (name) recoverFolder(dir, name);
}

async function halfWritten() {
  const dir = folder(files);
  const states = await statesDuring(dir, () => writeChanges(dir, changes));
  const holds = (state: string, path: string) => snapshot(state)[path]?.[1];
  return states.findLast((state) => holds(state, 'a.js') === 'new a' && holds(state, 'src/b.js') === 'old b');
}

test('after a kill at any step, the folder is recovered as it was or wholly migrated', async () => {
  const dir = folder(files);
  const before = snapshot(dir);
  const states = await statesDuring(dir, () => writeChanges(dir, changes));
  const after = snapshot(dir);
  for (const state of states) recover(state);
  const results = states.map(snapshot);
  for (const result of results) expect([before, after]).toContainEqual(result);
  expect(results).toContainEqual(before);
  expect(results).toContainEqual(after);
});

test('a recovery that is killed is finished by the next', async () => {
  const dir = await halfWritten();
  const states = await statesDuring(dir, () => recover(dir));
  expect(states.length).toBeGreaterThan(4);
  for (const state of states) {
    recover(state);
    expect(snapshot(state)).toEqual(snapshot(folder(files)));
  }
});

test('nothing reads a half-written folder as if it were whole', async () => {
  const dir = await halfWritten();
  expect(() => readTree(dir)).toThrow(/interrupted/);
});

test('a file that a person has edited since is not overwritten', async () => {
  const dir = await halfWritten();
  write(dir, { 'a.js': 'mine' });
  const before = snapshot(dir);
  expect(() => recover(dir)).toThrow(/a\.js was edited since/);
  expect(snapshot(dir)).toEqual(before);
});

test('a write that is still going on is left alone', async () => {
  const dir = await halfWritten();
  const journal = JSON.parse(fs.readFileSync(join(dir, JOURNAL), 'utf8'));
  write(dir, { [JOURNAL]: JSON.stringify({ ...journal, pid: process.ppid }) });
  expect(() => recover(dir)).toThrow(/Another sdkshift/);
});

test('a forged journal reaches nothing outside the folder', () => {
  const root = folder({ 'inner/a.js': '' });
  fs.mkdirSync(join(root, 'empty'));
  const forged = { files: [{ path: '../empty/x', after: '' }], newFolders: ['../empty'] };
  write(root, { [`inner/${JOURNAL}`]: JSON.stringify({ id: randomUUID(), pid: process.pid, ...forged }) });
  recover(join(root, 'inner'));
  expect(Object.keys(snapshot(root))).toEqual(['empty', 'inner', 'inner/a.js']);
});
