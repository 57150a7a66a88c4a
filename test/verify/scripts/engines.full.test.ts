import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { scripts } from '../../../src/verify/checks/scripts/index.js';
import { hasSandbox } from '../../machine.js';
import { fetchManagers, useRegistry } from '../../packages/managers.js';
import { startRegistry } from '../../packages/registry.js';
import { checked } from '../checks.js';

await fetchManagers();
const registry = await startRegistry();
beforeAll(() => useRegistry(registry.url));
afterAll(registry.stop);
registry.publish({ name: 'adapter', version: '1.0.0', engines: { node: '>=90.1' } });
registry.publish({ name: '@x/sdk', version: '1.0.0' });
registry.publish({ name: '@x/sdk', version: '2.0.0', dependencies: { adapter: '^1' } });

async function findings(files, more = {}) {
  const manifest = (range) => ({ name: 'app', dependencies: { '@x/sdk': range, ...more } });
  const { draft } = await checked(
    [scripts],
    { 'package.json': manifest('^1'), ...files },
    { 'package.json': manifest('^2') },
  );
  return draft.findings;
}

describe.runIf(hasSandbox)('a new package that needs a later Node', () => {
  const strict = { '.npmrc': 'engine-strict=true\r\n' };

  test('is a blocker where the install enforces engines', async () => {
    expect(await findings({ ...strict, '.nvmrc': 'v20\n' })).toMatchObject([
      {
        rule: 'm/lockfile',
        severity: 'blocker',
        file: 'package.json',
        // It comes from the operator's registry, and no lockfile of this repository names it.
        message: expect.stringMatching(/^`<package>@1.0.0` needs Node `>=90.1`, .* now fails on Node 20\. /),
      },
    ]);
  });

  test('is for a person to judge where the project names no Node', async () => {
    expect(await findings(strict)).toMatchObject([{ severity: 'check' }]);
  });

  test('is found under pnpm, whose folder has held both sides', async () => {
    const files = { ...strict, '.nvmrc': '20', 'pnpm-workspace.yaml': 'packages: []\n' };
    expect(await findings(files)).toMatchObject([{ severity: 'blocker' }]);
  });

  test.each([
    ['the install does not enforce engines', { '.nvmrc': '20' }, {}],
    ["the project's Node fits", { ...strict, '.nvmrc': '90' }, {}],
    ['it was there before', { ...strict, '.nvmrc': '20' }, { adapter: '^1' }],
  ])('is not reported where %s', async (_, files, more) => expect(await findings(files, more)).toEqual([]));
});
