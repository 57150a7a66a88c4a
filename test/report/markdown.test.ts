import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { tickedFingerprints } from '../../src/report/checklist.js';
import { cell, code, fence, link, message, text } from '../../src/report/markdown.js';
import { pullRequestBody } from '../../src/report/pull-request.js';
import { checks } from '../../src/verify/checks/index.js';
import { followUp, migration, report } from './reports.js';

const markdown = new MarkdownIt({ html: true });
const pieces = [
  ...'`*_~[]()<>&\\|#!$-+=.:@ \n\t',
  ...[
    '``',
    '```',
    '\r\n',
    'word',
    '12',
    '1.',
    '@octocat',
    '#12',
    'GH-7',
    ':tada:',
    '&amp;',
    '&#64;',
    '<b>',
    '<!--',
    '-->',
  ],
  ...[
    'https://example.com',
    'www.example.com',
    '[a](b)',
    '![a](b)',
    '\n\n# ',
    '\n- [x] ',
    '<!-- sdkshift:follow-up:v1 f1 -->',
  ],
];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));
const seeded = { seed: 20261231, numRuns: 1000 };

const tokens = (source: string) => markdown.parse(source, {}).flatMap((token) => token.children ?? [token]);
const markup = (source: string) =>
  tokens(source)
    .map(({ type }) => type)
    .filter((type) => !['text', 'code_inline'].includes(type));
const shown = (source: string) =>
  tokens(source)
    .map(({ content }) => content)
    .join('');
const squeezed = (value: string) => value.replace(/\s/g, '');

function expectNothingForGitHubToLink(source: string) {
  for (const { type, content } of tokens(source)) {
    if (type === 'text') expect(content).not.toMatch(/@|#\d|\bGH-\d|:\/\/|\bwww\.|:tada:|\$/);
  }
}

test.each([
  ['text', text, squeezed],
  ['code', code, squeezed],
  ['message', message, (value: string) => squeezed(value).replaceAll('`', '')],
])('%s() shows any string and forms no markup', (_, render, essence) => {
  fc.assert(
    fc.property(
      hostile.filter((value) => value.trim() !== ''),
      (value) => {
        const source = render(value);
        if (source.trim() === '') return;
        expect(markup(source)).toEqual(['paragraph_open', 'paragraph_close']);
        expect(essence(shown(source))).toBe(essence(value));
        expectNothingForGitHubToLink(source);
      },
    ),
    seeded,
  );
});

test('a fence holds any content', () => {
  fc.assert(
    fc.property(hostile, (value) => {
      expect(markup(fence(value, 'ts'))).toEqual(['fence']);
    }),
    seeded,
  );
});

test("a repository's text changes neither the structure of a pull request nor its ticks", () => {
  const bodyWith = (value: string) =>
    pullRequestBody(
      report({
        migrations: [
          { ...migration, dependencies: [value, 'b'].map((manifest) => ({ manifest, name: value, from: value })) },
        ],
        followUps: [followUp({ file: value, message: value })],
        verification: [{ check: 'types', status: 'failed', detail: value }],
      }),
      checks,
      { link: (file, line) => `https://example.com/blob/${file}#L${line}` },
    );
  fc.assert(
    fc.property(hostile, (value) => {
      const body = bodyWith(`${value}x`);
      expect(markup(body)).toEqual(markup(bodyWith('x')));
      expectNothingForGitHubToLink(body);
      expect(tickedFingerprints(body).size).toBe(0);
    }),
    { ...seeded, numRuns: 300 },
  );
});

test('ordinary prose stays readable as source', () => {
  expect(message('Call `listTools()` first (it is async), e.g. in main.ts.')).toBe(
    'Call `listTools()` first (it is async), e.g. in main.ts.',
  );
  expect(text('Ask @ada about #12')).toBe('Ask `@ada` about `#12`');
  expect(cell(code('a || b'))).toBe('`a \\|\\| b`');
  expect(link('a', 'https://example.com/my app/(x).ts')).toBe('[a](https://example.com/my%20app/%28x%29.ts)');
});
