import { describe, expect, test } from 'vitest';
import { findGates } from '../../../src/verify/checks/scripts/find/gates.js';
import { projectContext } from './project.js';

function found(scripts, files = {}, { changed = 'a.js', ...verify } = {}) {
  const { gates, refused } = findGates(
    projectContext({ 'package.json': { scripts }, ...files }, { [changed]: 'new' }, verify),
  );
  const shown = ({ dir, variables, command }) => [dir && `${dir}$`, ...variables, command].filter(Boolean).join(' ');
  return [
    ...gates.flatMap(({ steps }) => steps.map(shown)),
    ...refused.map(({ gate, hazard }) => `not ${gate.name}: ${hazard}`),
  ];
}

describe('in package.json', () => {
  test.each([
    [
      'the build comes first',
      { test: 'jest', 'format-check': 'prettier -c .', lint: 'xo', check_types: 'tsc --noEmit', compile: 'tsc' },
      ['tsc', 'tsc --noEmit', 'xo', 'prettier -c .', 'jest'],
    ],
    [
      'an aggregate adds only what is new',
      { build: 'tsc', test: 'npm run build && vitest', ci: 'yarn build && pnpm test --run && knip' },
      ['tsc', 'vitest', 'knip'],
    ],
    [
      'pre and post scripts, arguments and variables',
      { pretest: 'node seed.js', test: 'cross-env A=1 npm run unit -- -t "a b"', unit: 'jest', posttest: 'xo' },
      ['node seed.js', 'A=1 jest -t "a b"', 'xo'],
    ],
    ['patterns', { lint: 'run-p lint:*', 'lint:a': 'eslint a', 'lint:b': 'eslint b' }, ['eslint a', 'eslint b']],
    ['cd and export', { test: 'export A=1 && cd src && mocha' }, ['src$ A=1 mocha']],
    ['other shell stays whole', { test: 'tsc; jest || true' }, ['tsc; jest || true']],
    [
      'a build that was removed is made again',
      { build: 'tsc', test: 'rm -rf out && tsc && ava' },
      ['tsc', 'rm -rf out', 'tsc', 'ava'],
    ],
    ['a placeholder', { test: 'echo "Error: no test specified" && exit 1' }, []],
    [
      'tests of each part, where there are none of the whole',
      { 'api:test': 'jest api', 'test:web': 'jest web', 'test:e2e': 'jest e2e', 'test:cli': 'node try.js' },
      ['jest api', 'jest web'],
    ],
    ['Oxfmt writes unless it is told to check', { fmt: 'oxfmt', 'fmt:check': 'oxfmt --check' }, ['oxfmt --check']],
    ['a formatter that only writes', { format: 'prettier --write .', fmt: 'biome format --write' }, []],
    [
      'a check after a fixer stands in for no other',
      { lint: 'eslint --fix && prettier -c .', 'format:check': 'prettier -c .' },
      ['eslint --fix', 'prettier -c .', 'prettier -c .'],
    ],
    ['all that Biome finds', { lint: 'npx @biomejs/biome@2 ci' }, ['biome ci --max-diagnostics=1000']],
    ['scripts that call each other', { test: 'npm run a', a: 'npm t && jest' }, ['jest']],
    ['a watcher with a stand-in', { test: 'jest --watchAll', 'test:ci': 'jest --ci' }, ['jest --ci']],
    [
      'harmless words',
      { build: 'mkdir release && tsc', test: 'jest deploy --watchAll=false' },
      ['mkdir release', 'tsc', 'jest deploy --watchAll=false'],
    ],
  ])('%s', (_name, scripts, expected) => {
    expect(found(scripts)).toEqual(expected);
  });

  test.each([
    [{ build: 'tsc -w' }, 'watches files'],
    [{ build: 'concurrently "tsc" "npm:x"', x: 'nodemon a.js' }, 'watches files'],
    [{ build: 'tsc && npm start', start: 'node a.js' }, 'starts a server'],
    [{ build: 'vite' }, 'starts a server'],
    [{ build: 'tsc', postbuild: 'npm run x', x: 'npx wrangler deploy' }, 'publishes or deploys'],
    [{ build: 'tsc && (true || pnpm publish)' }, 'publishes or deploys'],
    [{ build: 'tsc && pnpm -r publish' }, 'publishes or deploys'],
    [{ build: 'tsc && node scripts/release.js' }, 'publishes or deploys'],
    [{ build: 'nx run-many --targets=build,deploy' }, 'publishes or deploys'],
    [{ build: 'bash ship.sh' }, 'publishes or deploys'],
  ])('%j is refused', (scripts, hazard) => {
    expect(found(scripts, { 'ship.sh': 'tsc\nif true; then\n  git push\nfi\n' })).toEqual([`not build: ${hazard}`]);
  });

  test('scripts that multiply are unfolded only so far', () => {
    const levels = Array.from({ length: 40 }, (_, at) => [`s${at}`, `npm run s${at + 1} && npm run s${at + 1}`]);
    expect(found({ test: 'npm run s0', ...Object.fromEntries(levels) }).length).toBeLessThan(3000);
  });
});

describe('in workflows', () => {
  const workflow = (on, steps) => `on: ${on}\r\njobs:\r\n  a:\r\n    steps: ${JSON.stringify(steps)}\r\n`;

  test('tools and gates are taken, and nothing else', () => {
    const scripts = { test: 'vitest', cover: 'vitest run --coverage', 'test:live': 'node live.js', ship: 'tsc && np' };
    const steps = [
      { run: 'npm ci\nnpx prettier \\\n--check . # style\nnpm audit\ncurl example.com' },
      { run: 'npx tsc --noEmit', 'working-directory': './src' },
      { run: 'npm run cover && npm run ship' },
      { run: 'npm run test:live', env: { KEY: `\${{ secrets.KEY }}` } },
      { run: `npx jest --shard \${{ matrix.shard }}` },
      { run: 'npx knip || true' },
      { run: 'npx xo', 'continue-on-error': true },
      { run: 'npm test', 'working-directory': 'site' },
    ];
    const files = {
      '.github/workflows/ci.yml': workflow('[pull_request]', steps),
      '.github/workflows/tag.yml': workflow('{ push: { tags: [v1] } }', [{ run: 'npx ava' }]),
      '.github/workflows/night.yml': workflow('schedule', [{ run: 'npx mocha' }]),
      '.github/workflows/broken.yml': '{',
      'site/package.json': { dependencies: { a: '1' }, scripts: { test: 'jest' } },
    };
    expect(found(scripts, files)).toEqual(['src$ tsc --noEmit', 'prettier --check .', 'vitest run --coverage']);
  });

  test('a workflow that another one uses counts', () => {
    const files = {
      '.github/workflows/ci.yml': 'on: push\njobs: { a: { uses: ./.github/workflows/lint.yml } }',
      '.github/workflows/lint.yml': workflow('workflow_call', [{ run: 'yarn eslint .' }]),
    };
    expect(found({}, files)).toEqual(['eslint .']);
  });
});

describe('in a workspace', () => {
  const member = (name, dependencies) => ({ name, dependencies, scripts: { build: 'tsc', test: 'jest' } });
  const inWorkspace = (scripts, verify) =>
    found(
      {},
      {
        'package.json': { workspaces: ['p/*'], scripts },
        'p/app/package.json': member('@x/app', { '@x/core': '*' }),
        'p/core/package.json': member('@x/core'),
        'p/other/package.json': member('@x/other'),
      },
      { changed: 'p/app/a.js', ...verify },
    );

  test('what a changed member needs is built first, and only that member is tested', () => {
    expect(inWorkspace({})).toEqual(['p/core$ tsc', 'p/app$ tsc', 'p/app$ jest']);
  });

  test.each([
    'npm test --workspaces',
    'npm run test -w p/app',
    'pnpm -r test',
    'pnpm --filter "@x/*" run test',
    'yarn workspace @x/app test',
    'yarn workspaces foreach -A run test',
    'npx turbo run test',
    'npm --prefix p/app test',
  ])('%s runs nothing twice', (command) => {
    expect(inWorkspace({ test: command })).toEqual(['p/core$ tsc', 'p/app$ tsc', 'p/app$ jest']);
  });

  test('under pnpm, a member that is not installed is not built', () => {
    const files = {
      'package.json': { scripts: { build: 'pnpm -r run build' } },
      'pnpm-workspace.yaml': 'packages: [p/*]\n',
      'p/app/package.json': member('@x/app', { '@x/core': 'workspace:*' }),
      'p/core/package.json': member('@x/core'),
      'p/other/package.json': member('@x/other'),
    };
    expect(found({}, files, { changed: 'p/app/a.js' })).toEqual(['p/core$ tsc', 'p/app$ tsc', 'p/app$ jest']);
  });

  test('a listed name is run in each member that has it', () => {
    expect(inWorkspace({}, { scripts: ['build'] })).toEqual(['p/core$ tsc', 'p/app$ tsc']);
  });
});

test('`verify.scripts` replaces the search, keeps its order, and still publishes nothing', () => {
  const scripts = { build: 'tsc', test: 'jest', smoke: 'node smoke.js', ship: 'npm publish' };
  expect(found(scripts, {}, { scripts: ['smoke', 'make check && npm run build', 'ship'] })).toEqual([
    'node smoke.js',
    'make check',
    'tsc',
    'not ship: publishes or deploys',
  ]);
});
