import { execa } from 'execa';
import { expect, test } from 'vitest';
import { v1Server } from './bot/support/binary.js';
import { folder, snapshot } from './migrate/folders.js';

// Not through npm, which would build `dist` again under the other tests.
const demo = (...args) =>
  execa('node', ['--import', 'tsx', 'scripts/demo/main.ts', ...args], { reject: false, env: { FORCE_COLOR: '0' } });

test('shows a rollout: a library first, then its users, a draft with a blocker and a refusal', async () => {
  const { stdout, exitCode } = await demo();
  const [, library, , unrelated, blocked, early, ready, raised, last] = stdout.split(/^━━ /m);
  expect(library).toMatch(/^Pull request #1/m);
  expect(unrelated).toContain('it was not cloned');
  expect(blocked).toMatch(/^Draft pull request #1.*Do not merge yet.*src\/remote\.ts/ms);
  expect(early).toMatch(/0 of 5 migrated.*@demo\/mcp-kit +demo\/mcp-kit +2 repositories.*3 days late.*Refused \(1\)/s);
  expect(ready).toMatch(
    /^Pull request #1.*Ready to merge.*^\+ +"@demo\/mcp-kit": "\^2\.0\.0".*^\+server\.registerTool/ms,
  );
  expect(raised).toMatch(/^Pull request #1/m);
  expect(last).toContain('3 of 5 migrated');
  expect(exitCode).toBe(0);
}, 900_000);

test("shows the pull request for a user's folder, without its ignored files, and leaves it unchanged", async () => {
  const files = v1Server();
  const dir = folder({ ...files, '.gitignore': 'local.js\n', 'local.js': files['server.js'] });
  const before = snapshot(dir);
  const { stdout } = await demo(dir);
  expect(stdout.match(/^\+\+\+ .*/gm)).toEqual(['+++ b/package.json', '+++ b/server.js']);
  expect(snapshot(dir)).toEqual(before);
});

test('says so when there is no such folder', async () => {
  expect(await demo('absent')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('There is no folder') });
});
