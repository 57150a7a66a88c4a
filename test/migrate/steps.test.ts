import { expect, test } from 'vitest';
import { reflowedLineMap } from '../../src/migrate/format/reflowed-line-map.js';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { demoMigration, options, packageJson } from './demo-migration.js';
import { folder } from './folders.js';

test('a line is followed when a formatter moves, splits or joins it', () => {
  const before = [
    "import z from 'z';",
    "import a from 'a';",
    'first(one, two);',
    'second(',
    '  three);',
    'last(four);',
  ];
  const after = [
    'import a from "a"',
    'import z from "z"',
    'first(',
    '  one,',
    '  two,',
    ')',
    'second(three)',
    'last(',
    'four)',
  ];
  const moved = reflowedLineMap(before.join('\n'), after.join('\n'));
  expect(before.map((_, index) => moved(index + 1))).toEqual([2, 1, 3, 7, 7, 8]);
});

test('old output that was not built again blocks only where an entry point leads to it', async () => {
  const old = "import 'a'; // HAZARD a\n";
  const dir = folder({
    'package.json': packageJson(
      { a: '^1.0.0' },
      { bin: { app: 'dist/cli.js' }, exports: { './*': './dist/api/*.js' } },
    ),
    'src/cli.js': "import 'a';\n",
    'dist/cli.js': "require('./server');\n",
    'dist/server.js': old,
    'dist/api/one.js': old,
    'dist/unused.js': old,
  });
  const { report } = await prepareMigration(dir, options, undefined, { migrations: [demoMigration('a', 'b')] });
  expect(Object.fromEntries(report.followUps.map(({ file, severity }) => [file, severity]))).toEqual({
    'dist/api/one.js': 'blocker',
    'dist/server.js': 'blocker',
    'dist/unused.js': 'check',
  });
});
