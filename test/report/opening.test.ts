import { expect, test } from 'vitest';
import { addedCasts } from '../../src/migrate/casts.js';
import { brief } from '../../src/report/brief.js';
import { occasionLines } from '../../src/report/opening.js';
import { pullRequestBody } from '../../src/report/pull-request.js';
import { checks } from '../../src/verify/checks/index.js';
import { mcpV2 } from '../../transforms/mcp-v2/index.js';
import { followUp, migration, report } from './reports.js';

test.each([
  ['2027-01-27', 'Fixes for v1 are promised until 2027-01-27.'],
  ['2027-01-28', 'The fixes promised for v1 ended on 2027-01-27.'],
])('on %s the opening says: %s', (today, sentence) => {
  expect(occasionLines('ready', { ...mcpV2, today })).toContainEqual(expect.stringContaining(`By when:** ${sentence}`));
});

test('casts are counted in the files that were there, and named above the fold', () => {
  const casts = addedCasts([
    {
      path: 'a.ts',
      before: 'f(a as A);',
      after: "import { b as c } from 'b';\nf(a as A, [1] as const, (c as C).d as D); // x as Y",
    },
    { path: 'b.js', before: 'f(a);', after: 'f(/** @type {A} */ (a), /** @type {const} */ ([1]));' },
    { path: 'added.ts', after: 'f(a as A);' },
  ]);
  const body = pullRequestBody(report({ migrations: [{ ...migration, casts }] }), checks, { link: () => '' });
  expect(body.split('<details>')[0]).toContain('It adds 3 casts');
});

test('a brief with too little room counts the items that it leaves out, and still says when it is done', () => {
  const followUps = Array.from({ length: 200 }, (_, index) =>
    followUp({ rule: `demo/r${index}`, fingerprint: `f${index}` }),
  );
  const text = brief(report({ followUps }), { base: 'a'.repeat(40) }, {}, 5000);
  expect(text.length).toBeLessThan(5200);
  expect(text).toContain(`${200 - text.match(/^## \d/gm).length} more items did not fit`);
  expect(text).toContain('## Done when');
});
