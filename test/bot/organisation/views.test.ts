import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { overviewCsv } from '../../../src/bot/organisation/dashboard/csv.js';
import { dashboardBody } from '../../../src/bot/organisation/dashboard/markdown.js';
import { overviewText } from '../../../src/bot/organisation/dashboard/terminal.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: new Date('2027-01-20T12:00Z') }));
afterEach(() => vi.useRealTimers());

const old = [{ name: 'sdk', range: '^1.2.0', optIn: false }];
const outcome = (name, state, migration = {}, more = {}) => ({
  ...{ repository: `acme/${name}`, url: name, visibility: 'public', state, outdated: state === 'merged' ? [] : old },
  ...{ deadline: '2027-01-27', migrations: [{ id: 'm', state, ...migration }], ...more },
});
const outcomes = [
  outcome(
    'done',
    'merged',
    { openedAt: '2027-01-04T00:00:00Z', mergedAt: '2027-01-17T23:00:00Z' },
    { deadline: '2027-01-01' },
  ),
  outcome(
    'slow',
    'needs-work',
    { openedAt: '2027-01-10T09:00:00Z', blockers: { a: 2 } },
    { owners: ['@acme/pay'], deadline: '2027-01-17' },
  ),
  outcome('user', 'upstream', { waitsFor: [{ name: '@acme/kit', repository: 'acme/kit', until: 'migrated' }] }),
  outcome('kit', 'ready', { openedAt: '2027-01-19T09:00:00Z', url: 'pull/1' }),
];

it('says who owns each repository, how old and how late it is, and what it waits for', () => {
  const body = dashboardBody(outcomes, 'public');
  expect(body.split('\n')).toEqual(
    expect.arrayContaining([
      '**1 of 4 migrated.** 4 repositories checked. 1 repository is late. The next deadline is 2027-01-27, in 7 days.',
      '| `@acme/kit` | [`acme/kit`](kit) | 1 repository | Ready to merge |',
      '| [`acme/slow`](slow) | `m` | `@acme/pay` | 10 days | **3 days late** | 2 blockers to be mended |',
      '| [`acme/user`](user) | `m` | 2027-01-27 | `@acme/kit` to be migrated |',
      '| [`acme/done`](done) | `m` | 2027-01-17 |',
    ]),
  );
  expect(overviewText(outcomes, false)).toContain('2 blockers, owned by @acme/pay, 10 days old, 3 days late');
});

it('shows each week from Monday on', () => {
  expect(
    dashboardBody(outcomes, 'public')
      .match(/^\| 2027.*/gm)
      .map((row) => row.replace(/`.*` /, '')),
  ).toEqual(['| 2027-01-04 | 2 | 0 | 0 of 4 |', '| 2027-01-11 | 0 | 1 | 1 of 4 |', '| 2027-01-18 | 1 | 0 | 1 of 4 |']);
});

it('writes a row for each repository, libraries first', () => {
  expect(overviewCsv(outcomes).split('\r\n')).toEqual([
    'repository,state,migrations,links,owners,age_days,deadline,days_late,migrated_on,blockers,waits_for,waiting_repositories,outdated,detail',
    'acme/kit,ready,m,pull/1,,1,2027-01-27,0,,0,"a merge",1,"sdk ^1.2.0",',
    'acme/done,merged,m,,,,,,2027-01-17,0,,0,,',
    `acme/slow,needs-work,m,,'@acme/pay,10,2027-01-17,3,,2,"2 blockers to be mended",0,"sdk ^1.2.0",`,
    `acme/user,upstream,m,,,,2027-01-27,0,,0,"'@acme/kit to be migrated",0,"sdk ^1.2.0",`,
    '',
  ]);
});

it.each([
  ['=1+1', "'=1+1"],
  ['\t\r +1', "'+1"],
  ['-1', "'-1"],
  ['a;=1\n"b"', '"a,=1 ""b"""'],
])('keeps the cell %j text', (detail, cell) => {
  expect(overviewCsv([outcome('a', 'failed', {}, { detail })]).endsWith(`,${cell}\r\n`)).toBe(true);
});
