import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { rulesOf } from '../src/migrate/rules.js';
import { rulePage } from '../src/report/rules.js';
import { migrations } from '../transforms/index.js';

test.each(migrations)('the rule page of $id is what `npm run docs` makes', async (migration) => {
  const page = rulePage(migration, rulesOf(migration, await migration.load()));
  expect(readFileSync(`docs/rules/${migration.id}.md`, 'utf8')).toBe(page);
});

const markdown = new MarkdownIt();
const tokensOf = (page: string) => markdown.parse(readFileSync(page, 'utf8'), {});

/** As GitHub makes them from the headings. */
function anchorsOf(page: string) {
  return tokensOf(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
}

test('every link between the pages leads to a file and a heading', () => {
  const pages = [...readdirSync('.'), ...readdirSync('docs', { recursive: true }).map((path) => `docs/${path}`)];
  const dead = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) => {
      const own = anchorsOf(page);
      return tokensOf(page)
        .flatMap(({ children }) => children ?? [])
        .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
        .filter((link) => !URL.canParse(link))
        .filter((link) => {
          const [path, anchor] = link.split('#');
          const target = join(dirname(page), path);
          return !existsSync(target) || (anchor && !(path ? anchorsOf(target) : own).includes(anchor));
        })
        .map((link) => `${page}: ${link}`);
    });
  expect(dead).toEqual([]);
});
