import { describe, expect, test } from 'vitest';
import { open } from './open.js';

const MAIN = "import { Hub } from 'lib';\nconst hub = new Hub();\n";
const SUM = 'export function sum(rows): number { return rows.length; }';

/** The files that rules see, other than `main.ts`. None holds a word that tells of the library. */
function seen(main: string, others: Record<string, string>) {
  const { files } = open({ 'main.ts': MAIN + main, ...others }, /'lib'/);
  return files.map(({ path }) => path).filter((path) => path !== 'main.ts');
}

describe('rules see', () => {
  test('a file that is given a value, and what it imports', () => {
    const others = { 'use.ts': "import './deep.js'; export const use = (x) => x;", 'deep.ts': '', 'apart.ts': '' };
    expect(seen("import { use } from './use.js'; use(hub);", others)).toEqual(['deep.ts', 'use.ts']);
  });

  test('a file that imports a user of the library', () => {
    expect(seen('export { hub };', { 'app.ts': "import { hub } from './main.js';" })).toEqual(['app.ts']);
  });

  test.each([
    ['a variable', 'let kept; export const keep = (x) => { kept = x; }; export const get = () => kept;'],
    [
      'a map',
      "const kept = new Map(); export const keep = (x) => kept.set('a', x); export const get = () => kept.get('a');",
    ],
  ])('a plugin that nothing imports, if it shares a module that keeps a value in %s', (_, registry) => {
    const others = { 'registry.ts': registry, 'plugin.ts': "import { get } from './registry.js'; get();" };
    expect(seen("import { keep } from './registry.js'; keep(hub);", others)).toEqual(['plugin.ts', 'registry.ts']);
  });

  test('the other users of a module that builds what the library is given', () => {
    const others = { 'build.ts': 'export const build = () => ({ a: 1 });', 'b.test.ts': "import './build.js';" };
    expect(seen("import { build } from './build.js'; hub.send({ body: build() });", others)).toEqual([
      'b.test.ts',
      'build.ts',
    ]);
  });

  test.each([
    ['is given a value inside a literal', 'sum([{ hub }]);'],
    ['is given what cannot be traced', 'export const run = (rows) => sum(rows);'],
    ['is given a literal that may be sent too', 'const row = { a: 1 }; sum([row]);'],
    ['is handed on', 'hub.on(sum);'],
    ['could read a global', 'globalThis.hub = hub; sum([]);'],
  ])('a function that returns a number, if it %s', (_, use) => {
    expect(seen(`import { sum } from './sum.js'; ${use}`, { 'sum.ts': SUM })).toEqual(['sum.ts']);
  });

  test('a function that is given plain data, if it shares a module with the rest', () => {
    const others = { 'sum.ts': `import { bus } from './bus.js'; ${SUM}`, 'bus.ts': 'export const bus = [];' };
    const main = "import { sum } from './sum.js'; import { bus } from './bus.js'; bus.push(hub); sum([]);";
    expect(seen(main, others)).toEqual(['bus.ts', 'sum.ts']);
  });
});

describe('rules do not see', () => {
  test('a function that trades only plain data', () => {
    expect(seen("import { sum } from './sum.js'; hub.send(sum([{ a: 1 }]));", { 'sum.ts': SUM })).toEqual([]);
  });

  test('another program that only shares a helper', () => {
    const others = { 'log.ts': 'export const log = (x) => console.log(x);', 'other.ts': "import './log.js';" };
    expect(seen("import { log } from './log.js'; log(hub);", others)).toEqual(['log.ts']);
  });
});
