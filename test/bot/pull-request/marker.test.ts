import { expect, it } from 'vitest';
import { markerText, readMarker, withMarker } from '../../../src/bot/pull-request/marker.js';
import { isOurCommit } from '../../../src/bot/pull-request/proof.js';

// Open pull requests hold these texts. Never change them: add a case for each new format.
const storedMarker =
  '<!-- sdkshift:v1 {"kind":"pull","migration":"mcp-v2","inputs":"aa","result":"bb","base":"cc","head":"dd","verdict":"needs-work","blockers":{"mcp-v2/tasks":2},"draft":true,"frozen":true,"closed":"obsolete"} -->';
const storedTrailer = 'Sdkshift-Proof: v1 tree=1111 base=2222';

it('reads and writes the first format of the marker', () => {
  const marker = readMarker(`Text\r\n\r\n${storedMarker}\r\n`);
  expect(marker).toMatchObject({ kind: 'pull', head: 'dd', blockers: { 'mcp-v2/tasks': 2 }, closed: 'obsolete' });
  expect(markerText(marker)).toBe(storedMarker);
});

it('keeps the fields of a later release', () => {
  const body = '<!-- sdkshift:v1 {"kind":"pull","later":1} -->';
  expect(withMarker(body, { ...readMarker(body), frozen: true })).toContain('"later":1');
});

it.each([`- \`${storedMarker}\``, '<!-- sdkshift:v1 {"kind": -->', '<!-- sdkshift:v1 {"kind":7} -->', ''])(
  'finds no marker in %j',
  (body) => expect(readMarker(body)).toBeUndefined(),
);

it('knows our commit by the first format of the trailer, and no other commit', () => {
  const ours = { sha: '', message: `Migrate\n\n${storedTrailer}`, tree: '1111', parents: ['2222'] };
  const others = [{ tree: '3333' }, { parents: ['3333'] }, { parents: ['2222', '3333'] }, { message: 'Migrate' }];
  expect(isOurCommit(ours)).toBe(true);
  expect(others.filter((change) => isOurCommit({ ...ours, ...change }))).toEqual([]);
});
