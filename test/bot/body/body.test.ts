import fc from 'fast-check';
import { expect, it } from 'vitest';
import { joinBody } from '../../../src/bot/body/join.js';
import { ownText, splitBody } from '../../../src/bot/body/split.js';
import { markerText, readMarker } from '../../../src/bot/pull-request/marker.js';

const item = (name, line = 1) =>
  `- [ ] [\`${name}.js:${line}\`](https://example.com/${name}#L${line}): Mend it. <!-- sdkshift:follow-up:v1 ${name} -->`;
const ours = (verdict, ...items) =>
  [
    `⛔ **Do not merge yet.** ${verdict}.`,
    '| Check | Result |\n| --- | --- |\n| Types | passed, with nothing new |',
    items.join('\n'),
    '<!-- sdkshift:footer -->',
    '---',
    markerText({ kind: 'pull', result: String(items.length) }),
  ].join('\n\n');
const first = ours('Two blockers', item('a'), item('b'));
const second = ours('Three blockers', item('c'), item('b', 7), item('a', 9));
const written = joinBody(first, []);
const rewrite = (body, own = second) => joinBody(own, [splitBody(body)]);

it('gives back our part, and the same body when that has not changed', () => {
  const typed = `Top\n\n${written.replace('\n\n<!-- sdkshift:footer', '\n\n---\n\n| Mine |\n| --- |\n\n<!-- sdkshift:footer')}\n\nEnd`;
  const annotated = typed.replace('Mend it.', 'Mend it. (Ann will)');
  expect(ownText(annotated.replaceAll('\n', '\r\n'))).toBe(first);
  expect(rewrite(annotated, first)).toBe(annotated);
});

it('keeps a remark with its follow-up, and no stale line of ours with words that were added to it', () => {
  const body = rewrite(
    written.replace('v1 a -->', 'v1 a -->\n  - Harmless').replace('blockers.', 'blockers. Ask Ann.'),
  );
  expect(body).toContain(`${item('a', 9)}\n  - Harmless\n`);
  expect(body).toMatch(/^⛔ \*\*Do not merge yet\.\*\* Three blockers\.\nAsk Ann\.\n/);
  expect(body).not.toContain('Two blockers');
});

it("finds the marker, and keeps the words, when someone types on the marker's line", () => {
  for (const body of [written.replace('<!-- sdkshift:v1', 'Mine $&'), `${written}Mine`]) {
    expect(ownText(body)).toBe(first);
    expect(rewrite(body)).toMatch(/^Mine ?$/m);
  }
  expect(readMarker(`> +${markerText({ kind: 'pull' })}`)).toBeUndefined();
});

it('keeps the whole of a line in which our words were replaced', () => {
  expect(rewrite(written.replace('passed, with', 'flaky, with'))).toContain('| Types | flaky, with nothing new |');
});

it('keeps every word, wherever it is typed, through one rewrite after another', () => {
  const edit = fc.record({ place: fc.nat(), gap: fc.constantFrom(' ', '\n', '\n\n', '\r\n') });
  const property = fc.property(fc.array(fc.array(edit, { maxLength: 4 }), { maxLength: 4 }), (rounds) => {
    let body = written;
    const words = [];
    rounds.forEach((edits, round) => {
      for (const { place, gap } of edits) {
        const places = [0, ...Array.from(body.matchAll(/\s|$/g), ({ index }) => index)];
        const at = places[place % places.length];
        words.push(`word${words.length}.`);
        body = body.slice(0, at) + gap + words.at(-1) + gap + body.slice(at);
      }
      const own = round % 2 ? first : second;
      body = rewrite(body, own);
      expect(ownText(body)).toBe(own);
    });
    expect(words.filter((word) => body.split(word).length !== 2)).toEqual([]);
  });
  fc.assert(property, { seed: 20, numRuns: 150 });
});

it.each([30_000, 64_000, 65_400])('gives way to %i characters of theirs', (length) => {
  const long = ours('Many', ...Array.from({ length: 400 }, (_, index) => item(`f${index}`)));
  const theirs = 'Their words.\n'.repeat(length / 13).trim();
  const body = rewrite(theirs, long.replace('[ ] [`f399', '[x] [`f399'));
  expect(body.length).toBeLessThanOrEqual(65_536);
  expect(body).toContain(theirs);
  expect(readMarker(body)).toBeDefined();
  if (length < 65_000) expect(body).toMatch(/Many\.\n\n\*\*Part of this text did not fit.*\[x\] \[`f399/s);
});

it('writes nothing where not even a marker fits', () => {
  expect(rewrite('x'.repeat(65_530))).toBeUndefined();
});
