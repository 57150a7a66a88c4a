import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { writeChanges } from '../../src/migrate/write/write.js';
import { folder, snapshot } from './folders.js';

vi.mock('node:fs', { spy: true });
beforeEach(() => void vi.resetAllMocks());

const files = { 'bin/run.js': 'old run', 'src/a.ts': '\uFEFFold a\r\n' };
const changes = [
  { path: 'bin/run.js', before: 'old run', after: 'new run' },
  { path: 'src/new/deep/b.ts', after: 'added' },
  { path: 'src/a.ts', before: '\uFEFFold a\r\n', after: '\uFEFFnew a\r\n' },
];

test('writes every change, keeps modes and leaves nothing behind', async () => {
  const dir = folder(files);
  const expected = folder(Object.fromEntries(changes.map(({ path, after }) => [path, after])));
  for (const root of [dir, expected]) fs.chmodSync(join(root, 'bin/run.js'), 0o755);
  await writeChanges(dir, changes);
  expect(snapshot(dir)).toEqual(snapshot(expected));
});

test.each([
  ['writeFileSync', 1],
  ['writeFileSync', 3],
  ['renameSync', 2],
  ['renameSync', 4],
  ['renameSync', 5],
] as const)('a disk that is full at %s number %i leaves the folder as it was', async (call, nth) => {
  const dir = folder(files);
  const before = snapshot(dir);
  const real = await vi.importActual<typeof fs>('node:fs');
  let calls = 0;
  vi.mocked(call === 'renameSync' ? fs.renameSync : fs.writeFileSync).mockImplementation((...args: unknown[]) => {
    if (++calls === nth) throw Object.assign(new Error('no space'), { code: 'ENOSPC' });
    Reflect.apply(real[call], undefined, args);
  });
  await expect(writeChanges(dir, changes)).rejects.toThrow(/the disk is full\. No file was changed/);
  expect(snapshot(dir)).toEqual(before);
});

test('Ctrl-C while writing ends the process with the folder as it was', () => {
  const dir = folder(files);
  const before = snapshot(dir);
  const script = `
    const { writeChanges } = await import('./src/migrate/write/write.ts');
    const writing = writeChanges(process.argv[1], JSON.parse(process.argv[2]));
    process.kill(process.pid, 'SIGINT');
    await writing;`;
  const child = spawnSync(process.execPath, [
    '--import',
    'tsx',
    '--input-type=module',
    '-e',
    script,
    dir,
    JSON.stringify(changes),
  ]);
  expect(child.signal).toBe('SIGINT');
  expect(snapshot(dir)).toEqual(before);
});

test.each([
  [
    'a file that was edited meanwhile',
    { path: 'src/a.ts', before: 'stale', after: 'new' },
    'changed while sdkshift was running',
  ],
  ['a new file whose name is taken', { path: 'src/a.ts', after: 'new' }, 'already has that name'],
  ['a new file behind a symlink', { path: 'linked/b.ts', after: 'new' }, 'linked is a symlink'],
])('%s stops the whole write', async (_, change, cause) => {
  const dir = folder(files);
  fs.symlinkSync(folder(), join(dir, 'linked'));
  const before = snapshot(dir);
  await expect(writeChanges(dir, [...changes.slice(0, 1), change])).rejects.toThrow(cause);
  expect(snapshot(dir)).toEqual(before);
});
