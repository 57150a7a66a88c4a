import { readFileSync } from 'node:fs';
import { minVersion } from 'semver';
import { expect, test } from 'vitest';
import { methods, routes } from '../../../scripts/mcp-tables/tables.js';
import { TARGETS } from '../../../transforms/mcp/targets.js';
import storedMethods from '../../../transforms/mcp-v2/tables/methods.json' with { type: 'json' };
import storedRoutes from '../../../transforms/mcp-v2/tables/routes.json' with { type: 'json' };

test('the tables are what `npm run tables` makes from the published packages', () => {
  expect(storedRoutes).toEqual(routes());
  expect(storedMethods).toEqual(methods());
});

test('every value is exported at run time by the package that it is routed to', async () => {
  const missing = [];
  for (const [name, route] of Object.values(storedRoutes).flatMap((names) => Object.entries<string | null>(names))) {
    if (!route || route.startsWith('type ')) continue;
    const [home = '', renamed = name] = route.split(' ');
    for (const entry of new Set(['client', 'server'].map((side) => home.replace('either', side)))) {
      if (!(renamed in (await import(`@modelcontextprotocol/${entry}`)))) missing.push(`${entry} ${renamed}`);
    }
  }
  expect(missing).toEqual([]);
});

test.each(Object.entries(TARGETS))('%s is tested at the lowest version that migrations declare', (name, range) => {
  expect(JSON.parse(readFileSync(`node_modules/${name}/package.json`, 'utf8')).version).toBe(
    minVersion(range)?.version,
  );
});
