import { expect, test } from 'vitest';
import { wire } from '../../../transforms/mcp-2026/wire/probe.js';
import { build, listen, migrated, unmigrated } from './servers.js';

async function observe(listener, side: 'before' | 'after') {
  const url = await listen(listener);
  const program = {
    fetch: (path, init) => fetch(new URL(path, url), init),
    request: async () => undefined,
    notify() {},
    async restart() {},
  };
  return wire.observe(program, side);
}

test('a migrated server shows the same facts as before, and no fault', async () => {
  const [before, after] = [await observe(unmigrated, 'before'), await observe(migrated(), 'after')];
  expect(before?.faults).toEqual([]);
  expect(after).toMatchObject({ facts: before?.facts, faults: [], summary: '1 tool, on 2026-07-28 too' });
});

test('a server that still speaks only 2025 is a fault', async () => {
  expect((await observe(unmigrated, 'after'))?.faults).toEqual([expect.stringContaining('does not speak 2026-07-28')]);
});

test('a tool that only 2025 clients see is a fault', async () => {
  const listener = migrated(({ era }) => build(era === 'legacy' ? ['wipe', 'dust'] : ['wipe']));
  expect((await observe(listener, 'after'))?.faults).toEqual(['A 2026-07-28 client does not see the tool dust.']);
});
