import { execFileSync } from 'node:child_process';
import picocolors from 'picocolors';
import { expect, test } from 'vitest';
import { colouredDiff, unifiedDiff } from '../../src/report/diff.js';
import { terminalReport } from '../../src/report/terminal.js';
import { verdictOf } from '../../src/report/verdict.js';
import { checks } from '../../src/verify/checks/index.js';
import { folder, snapshot } from '../migrate/folders.js';
import { followUp, report } from './reports.js';

const plain = picocolors.createColors(false);

test('the terminal view groups repeats and ends with the verdict', () => {
  const followUps = [
    followUp(),
    followUp({ line: 9 }),
    followUp({ rule: 'demo/socket', severity: 'blocker', message: 'Sockets are gone.' }),
  ];
  expect(terminalReport(report({ followUps }), checks, plain, { written: true })).toMatchInlineSnapshot(`
    "Migrated the demo SDK to v2 (demo), in 2 files
      @demo/sdk     ^1.0.0 || ^0.9.0 → removed  package.json
      @demo/server  added at ^2.0.0             package.json
      3 × Imports move to the \`server\` package

    Follow-ups
      blocker demo/socket
        Sockets are gone.
          src/a.ts:4
      check demo/timeout
        Pass \`timeout\` in seconds.
          src/a.ts:4
          src/a.ts:9
      Why, with code before and after: sdkshift explain demo/socket

    Checks
      lockfile  passed   package-lock.json was refreshed
      types     passed   No new error
      wire      skipped  No server entry was found

    Do not merge yet. 1 blocker to resolve first.
    "
  `);
});

test("a repository's text cannot drive the terminal", () => {
  const hostile = 'a\u001B[2J\u202Eb';
  const output =
    terminalReport(report({ followUps: [followUp({ file: hostile, message: hostile })] }), checks, plain, {
      written: false,
    }) + colouredDiff([{ path: hostile, before: '', after: hostile }], plain);
  expect(output).not.toContain('\u001B');
  expect(output).not.toContain('\u202E');
});

test('the plain diff is a patch that git applies', () => {
  const changes = [
    { path: 'my tools/café.ts', before: '\uFEFFone\r\ntwo\r\n', after: '\uFEFFone\r\n2\r\n' },
    { path: 'open.ts', before: 'one\ntwo', after: 'one\n2' },
    { path: 'new.ts', after: 'added\n' },
  ];
  const dir = folder(Object.fromEntries(changes.flatMap(({ path, before }) => (before ? [[path, before]] : []))));
  execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd: dir, input: unifiedDiff(changes) });
  expect(snapshot(dir)).toEqual(snapshot(folder(Object.fromEntries(changes.map(({ path, after }) => [path, after])))));
});

test('the coloured diff marks removed and added lines', () => {
  const colors = picocolors.createColors(true);
  const diff = colouredDiff([{ path: 'a.ts', before: 'old\r\n', after: 'new\r\n' }], colors);
  expect(diff).toContain(`${colors.red('-old')}\n${colors.green('+new')}\n`);
});

test('blockers count by place, as their boxes and the dashboard do', () => {
  const gone = (line: number, message = 'Sockets are gone.') => followUp({ severity: 'blocker', line, message });
  const followUps = [gone(1), gone(2), gone(3), gone(4, 'Pipes are gone.')];
  expect(verdictOf(report({ followUps }), []).summary).toBe('4 blockers to resolve first.');
});
