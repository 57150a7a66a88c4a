import { describe, expect, test } from 'vitest';
import { tickedFingerprints } from '../../src/report/checklist.js';
import { BODY_LIMIT, pullRequestBody } from '../../src/report/pull-request.js';
import type { Report, Verification } from '../../src/report/report.js';
import { verdictOf } from '../../src/report/verdict.js';
import { checks } from '../../src/verify/checks/index.js';
import { followUp, migration, report } from './reports.js';

const link = (file: string, line: number) => `https://example.com/${file}#L${line}`;

const mixed = report({
  followUps: [
    followUp({ rule: 'demo/note', severity: 'info', message: 'Logs are shorter.', fingerprint: 'f5' }),
    followUp({ line: 9, fingerprint: 'f2' }),
    followUp(),
    followUp({ rule: 'demo/issuer', security: true, message: 'Save the issuer.', fingerprint: 'f3' }),
    followUp({
      rule: 'demo/socket',
      severity: 'blocker',
      file: 'src/z.ts',
      message: 'Sockets are gone.',
      fingerprint: 'f4',
    }),
  ],
});

test('the body gives the verdict, the proof, the follow-ups by urgency, a brief and then the changes', () => {
  expect(
    pullRequestBody(mixed, checks, {
      link,
      notices: ['A notice.'],
      footer: '<!-- state -->',
      handOff: { base: 'abc123' },
    }),
  ).toMatchInlineSnapshot(`
    "⛔ **Do not merge yet.** 1 blocker to resolve first.

    - **What:** Migrates the demo SDK to v2, in 2 files.

    A notice.

    | Check | Result | Detail |
    | --- | --- | --- |
    | Lockfile | ✅ passed | package-lock.json was refreshed |
    | Types | ✅ passed | No new error |
    | Wire | ➖ skipped | No server entry was found |

    ### Resolve before merging

    - [ ] [\`src/z.ts:4\`](https://example.com/src/z.ts#L4): Sockets are gone. <sub>\`demo/socket\`</sub> <!-- sdkshift:follow-up:v1 f4 -->

    ### Security

    - [ ] [\`src/a.ts:4\`](https://example.com/src/a.ts#L4): Save the issuer. <sub>\`demo/issuer\`</sub> <!-- sdkshift:follow-up:v1 f3 -->

    ### Check: behaviour may differ

    - **2 places**: Pass \`timeout\` in seconds. <sub>\`demo/timeout\`</sub>
      - [ ] [\`src/a.ts:4\`](https://example.com/src/a.ts#L4) <!-- sdkshift:follow-up:v1 f1 -->
      - [ ] [\`src/a.ts:9\`](https://example.com/src/a.ts#L9) <!-- sdkshift:follow-up:v1 f2 -->

    **To see when it is done**, run \`sdkshift check --base abc123 --only demo\` in a clone.

    <details><summary>A brief to copy, for a colleague or a coding agent</summary>

    \`\`\`text
    # Finish migrating the demo SDK to v2

    The migration tool sdkshift has made the changes that it could. \`git diff abc123\` shows them. The
    items below are left.

    ## 1. Fix: demo/socket

    Rule demo/socket.

    To do: Sockets are gone.

    At src/z.ts:4

    ## 2. Check: demo/issuer

    Rule demo/issuer.

    To do: Save the issuer.

    At src/a.ts:4

    ## 3. Check: demo/timeout

    Rule demo/timeout.

    To do: Pass \`timeout\` in seconds.

    At src/a.ts:4

    At src/a.ts:9

    ## How to work

    - Install the dependencies with the repository's package manager. Where you change one, refresh the
      lockfile too.
    - Keep what the code does, and change no more than the items ask. The helpers and options that the
      migration added keep the old behaviour, so leave them. Add no \`any\` and no suppression, and weaken
      no test.
    - Where an item keeps code on the old SDK, resolve it and run \`sdkshift check --fix --only demo\`,
      which makes the rest of the changes.
    - Where a "Check" needs no change, or you have cured an item on some other line and it is still
      listed, put \`// sdkshift-ignore RULE\` and your reason above its line. In a pull request, a tick
      closes a "Check" too.
    - Where a check cannot start the server or runs the wrong scripts, set \`verify.command\`,
      \`verify.env\` (placeholders, never secrets) or \`verify.scripts\` in \`.github/sdkshift.yml\`.

    ## Done when

        sdkshift check --base abc123 --only demo

    ends with "Ready to merge". Run it in the root of the repository. It runs the rules and every check
    on your files as they are, committed or not, in scratch copies, so it needs the package registry and
    may take minutes. What already failed before the migration does not count. It exits 1 while
    something is left to fix, and with \`--brief\` it prints this text anew.
    \`\`\`

    </details>

    ### Good to know

    - [\`src/a.ts:4\`](https://example.com/src/a.ts#L4): Logs are shorter. <sub>\`demo/note\`</sub> <!-- sdkshift:follow-up:v1 f5 -->

    <details><summary>What changed</summary>

    | Package | From | To |
    | --- | --- | --- |
    | \`@demo/sdk\` | \`^1.0.0 \\|\\| ^0.9.0\` | removed |
    | \`@demo/server\` | – | \`^2.0.0\` |

    | What changed | Places |
    | --- | --- |
    | Imports move to the \`server\` package <sub>\`demo/imports\`</sub> | 3 |

    <sub>For the reason behind a rule, with code before and after: \`sdkshift explain demo/imports\`</sub>

    </details>

    <!-- state -->"
  `);
});

describe('the verdict', () => {
  const only = (...verification: Omit<Verification, 'detail'>[]) => ({
    verification: verification.map((row) => ({ ...row, detail: '' })),
  });
  test.each<[string, Partial<Report>, string]>([
    ['a full type check', {}, 'ready'],
    ['the wire check alone', only({ check: 'wire', status: 'passed' }), 'ready'],
    ['a check to look at', { followUps: [followUp()] }, 'review'],
    ['something good to know', { followUps: [followUp({ severity: 'info' })] }, 'ready'],
    ['resolved imports alone', only({ check: 'types', status: 'passed', partial: true }), 'review'],
    [
      'a lockfile alone',
      only({ check: 'lockfile', status: 'passed' }, { check: 'types', status: 'skipped' }),
      'review',
    ],
    ['a security follow-up', { followUps: [followUp({ security: true })] }, 'review'],
    ['a blocker', { followUps: [followUp({ severity: 'blocker' })] }, 'needs-work'],
    ['one failed check', only({ check: 'types', status: 'passed' }, { check: 'wire', status: 'failed' }), 'needs-work'],
    ['no changed file', { migrations: [{ ...migration, changedFiles: [] }] }, 'blocked'],
  ])('with %s', (_, fields, state) => {
    expect(verdictOf(report(fields), checks).state).toBe(state);
    expect(pullRequestBody(report(fields), checks, { link }).includes('Ready to merge')).toBe(state === 'ready');
  });
});

describe('ticks', () => {
  test('are read back from a body that GitHub saved, and kept in the next', () => {
    const edited = pullRequestBody(mixed, checks, { link })
      .replace(/\[ \](?=.*(f2|f4) -->)/g, '[x]')
      .replaceAll('\n', '\r\n');
    const ticked = tickedFingerprints(edited);
    expect([...ticked].sort()).toEqual(['f2', 'f4']);
    const next = pullRequestBody(mixed, checks, { link, ticked });
    expect(tickedFingerprints(next)).toEqual(ticked);
    expect(next).toContain('Do not merge yet');
  });

  test('are set on what is fixed, which no longer holds the pull request back', () => {
    const body = pullRequestBody(mixed, checks, { link, fixed: new Set(['f4']) });
    expect(body).toMatch(/- \[x\] .*src\/z\.ts.* \(fixed\)/);
    expect(body).not.toContain('Do not merge yet');
  });
});

test('a body that is too long loses its least pressing follow-ups, whole, and says how many', () => {
  const many = Array.from({ length: 3000 }, (_, index) =>
    followUp({
      line: index + 1,
      message: `Fault ${index}.`,
      severity: index < 2900 ? 'info' : 'blocker',
      fingerprint: `f${index}`,
    }),
  );
  const body = pullRequestBody(report({ followUps: many }), checks, { link, footer: '<!-- state -->' });
  const shown = body.match(/^- \[.* -->$/gm)?.length ?? 0;
  expect(body.length).toBeLessThanOrEqual(BODY_LIMIT);
  expect(body.length).toBeGreaterThan(BODY_LIMIT - 500);
  expect(body).toContain('Fault 2999.');
  expect(body).toContain(`**${(3000 - shown).toLocaleString('en-US')} more follow-ups** did not fit`);
  expect(body.endsWith('<!-- state -->')).toBe(true);
});

test('hundreds of manifests and one huge message still fit', () => {
  const dependencies = Array.from({ length: 900 }, (_, index) => ({
    manifest: `p${index}/package.json`,
    name: 'sdk',
    from: `1.${index}.0`,
  }));
  const followUps = [followUp({ message: 'long '.repeat(50_000) })];
  const body = pullRequestBody(report({ migrations: [{ ...migration, dependencies }], followUps }), checks, { link });
  expect(body.length).toBeLessThan(10_000);
  expect(body).toContain('and 870 more');
  expect(body).toContain('long long');
});
