import { describe, expect, it } from 'vitest';
import { treeOf } from '../../../src/migrate/tree.js';
import { runTypeJob } from '../../../src/verify/checks/types/checker.js';
import { newErrors } from '../../../src/verify/checks/types/new-errors.js';
import { compilerOptions, jobOn } from './project.js';

const wrong = 'export const wrong: string = 1;\n';
const tsconfig = (more: object) => JSON.stringify({ compilerOptions, ...more });

it('an import that ends in `.ts` is no error under a tsconfig that does not allow it', () => {
  const job = jobOn({ 'a.ts': "export { b } from './b.ts';", 'b.ts': `export const b = 1;\n${wrong}` });
  expect(runTypeJob(job).errors.map(({ code }) => code)).toEqual([2322]);
});

describe('the standing of a file', () => {
  const files = {
    'tsconfig.json': tsconfig({ include: ['src'] }),
    'tsconfig.build.json': tsconfig({ files: ['src/main.ts'] }),
    'tsconfig.all.json': tsconfig({ files: [], references: [{ path: './tsconfig.build.json' }] }),
    'src/main.ts': `import '../lib/used.js';\n${wrong}`,
    'src/main.test.ts': wrong,
    'lib/used.ts': wrong,
    'tools/seed.ts': wrong,
  };
  const gate = (args: string[], roots = 'listed') => ({ gates: [{ dir: '', args, roots }] });

  it.each([
    ['`tsc`', gate([]), 'gated gated gated aside'],
    ['`tsc -p`', gate(['-p', 'tsconfig.build.json', '--noEmit']), 'gated aside gated aside'],
    ['`tsc -b`', gate(['-b', 'tsconfig.all.json']), 'gated aside gated aside'],
    ['a bundler that makes declarations', gate([], 'sources'), 'gated aside gated aside'],
    ['a test runner that checks', gate([], 'tests'), 'aside gated aside aside'],
    ['gates that check no types', { gates: [] }, 'unchecked aside unchecked unchecked'],
    ['no gate at all', { gates: [], hasGates: false }, 'gated gated gated gated'],
  ])('under %s', (_, job, expected) => {
    const { errors } = runTypeJob(jobOn(files, job));
    const paths = Object.keys(files).filter((path) => path.endsWith('.ts'));
    expect(paths.map((path) => errors.find(({ file }) => file === path)?.standing).join(' ')).toBe(expected);
  });
});

it('says what is wrong in one sentence, and whether it also fails at run time', () => {
  const lines = [
    "import { type Answer, gone, onAnswer, open, serve } from 'sdk';",
    "import type { Gone } from 'sdk';",
    "const loose = { blocks: [{ kind: 'words', words: '' }] }; onAnswer(() => loose);",
    "serve({ name: '' });",
    "open('80');",
    'serve({ name: 1, tray: { size: 1 } });',
    'open(80).close();',
    'declare const answer: Answer; answer.blocks[0].words;',
  ];
  const { errors } = runTypeJob(jobOn({ 'a.ts': lines.join('\n') }));
  expect(errors.map(({ message, breaks }) => [message, breaks])).toEqual([
    ['Module `"sdk"` has no exported member `gone`.', true],
    ['Module `"sdk"` has no exported member `Gone`.', false],
    ['`blocks.kind` is `string`, where `"words"` is expected.', false],
    ['The value lacks `tray`, which `Waiter` requires.', false],
    ['The value is `string`, where `number` is expected.', true],
    ['The value is `number`, where `string` is expected.', true],
    ['Property `close` does not exist on type `{ shut(): void; }`.', true],
    ['Property `words` does not exist on type `Words | Picture`.', false],
  ]);
});

it('knows an old error that is worded anew on a rewritten line, and no other', () => {
  const texts = {
    before: "import { serve } from 'sdk';\nserve({ name: '' });\n\nserve;\n",
    after:
      "import { serve } from 'sdk';\nconst a = { name: 1, tray: { size: 1 } };\nonce(a);\n\nserve({});\nfunction once(_: { name: '' }) {}",
  };
  const [before, after] = [texts.before, texts.after].map((text) => runTypeJob(jobOn({ 'a.ts': text })).errors);
  const trees = { before: treeOf(new Map([['a.ts', texts.before]])), after: treeOf(new Map([['a.ts', texts.after]])) };
  expect(after.map(({ line }) => line)).toEqual([3, 5]);
  expect(newErrors(before, after, trees).map(({ line }) => line)).toEqual([5]);
});
