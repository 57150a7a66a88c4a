import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { openSandbox } from '../../src/sandbox/bubblewrap.js';
import { folder } from '../migrate/folders.js';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function standIn(script: string) {
  const dir = folder({ bwrap: `#!/bin/sh\n${script}\n` });
  chmodSync(join(dir, 'bwrap'), 0o755);
  vi.stubEnv('PATH', dir);
  return dir;
}

it.each([
  ['bwrap: No permissions to create new namespace', /allow unprivileged user namespaces/],
  ['node: error while loading shared libraries: libnode.so.127', /^this build of Node cannot start.*libnode/],
  ['bwrap: execvp /opt/node/bin/node: No such file or directory', /^this build of Node cannot start/],
])('tells whose fault this is: %s', async (error, reason) => {
  standIn(`echo '${error}' >&2; exit 1`);
  expect(await openSandbox()).toMatch(reason);
});

it('takes along the libraries that Node is linked to, and nothing beside them', async () => {
  const sharedObjects = ['linux-vdso.so.1', '/opt/env/bin/../lib/libnode.so.127', '/lib/libc.so.6', '/app/addon.node'];
  vi.spyOn(process.report, 'getReport').mockReturnValue({ sharedObjects });
  const dir = standIn('echo "$@" > "$0.args"');
  await openSandbox();
  const args = readFileSync(join(dir, 'bwrap.args'), 'utf8').split(/\s/);
  expect(args.filter((arg) => /\.so\.\d|\.node$|^\/opt\/env/.test(arg))).toEqual([
    '/opt/env/lib/libnode.so.127',
    '/opt/env/lib/libnode.so.127',
  ]);
});
