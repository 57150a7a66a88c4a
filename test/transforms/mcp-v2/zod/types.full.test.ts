import { expect, test } from 'vitest';
import { mcpV2 } from '../../../../transforms/mcp-v2/index.js';
import { migrateFiles, readFixtures } from '../../kit/fixture-runner.js';
import { typeErrors } from '../../kit/type-check.js';
import { manifest } from './manifest.js';

const NAMES = /^(api|completable|raw-shapes|proven|kept-(date|factory|tuple)|types(-table|-kept)?)$/;
const fixtures = ['fixtures', 'upgrade/fixtures']
  .flatMap((folder) => readFixtures(new URL(folder, import.meta.url), manifest))
  .filter(({ name }) => NAMES.test(name));

test.each([
  ['auto', '1.29.0'],
  ['keep', '1.29.0'],
  ['keep', '1.20.0'],
  ['upgrade', '1.29.0'],
])(
  'schemas, callback types and the adapter compile against v2 under `%s`, from v1 %s',
  async (zod, v1) => {
    const all = new Map<string, string>();
    // The others use what v1 gained later, or generic code for which `keep` is the fallback.
    const wanted = fixtures.filter(({ name }) =>
      v1 === '1.20.0' ? /^(proven|kept-date|types-table)$/.test(name) : zod !== 'upgrade' || name !== 'kept-factory',
    );
    for (const { name, input } of wanted) {
      const own = new Map(input).set('package.json', input.get('package.json')?.replace('1.29.0', v1) ?? '');
      const { files } = await migrateFiles(mcpV2, own, { zod });
      const specifier = files.get('package.json')?.includes('"zod": "^3') ? "'zod/v3'" : "'zod'";
      for (const [path, text] of files) all.set(`${name}/${path}`, text.replaceAll("'zod'", specifier));
    }
    expect(typeErrors(all)).toEqual([]);
  },
  240_000,
);

test('the generic fixtures compile on v1 to begin with', () => {
  const all = fixtures
    .filter(({ name }) => /^(kept-factory|types)/.test(name))
    .flatMap(({ name, input }) =>
      [...input].map(([path, text]) => [`${name}/${path}`, text.replaceAll("'zod'", "'zod/v3'")] as const),
    );
  expect(typeErrors(new Map(all), (specifier) => specifier.replace('@modelcontextprotocol/sdk', 'mcp-sdk-v1'))).toEqual(
    [],
  );
}, 240_000);

test('a config whose schemas are optional compiles with `exactOptionalPropertyTypes`', async () => {
  const input = {
    'package.json': JSON.stringify({ dependencies: { '@modelcontextprotocol/sdk': '1.29.0', zod: '~4.1.0' } }),
    'tsconfig.json': '{\n  "compilerOptions": {\n    "exactOptionalPropertyTypes": true\n  }\n}',
    'add.ts': `import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { ZodRawShape } from 'zod';
export function add(server: McpServer, config: { inputSchema?: ZodRawShape; outputSchema?: ZodRawShape }) {
  server.registerTool('a', config, async () => ({ content: [] }));
}
`,
  };
  const { files } = await migrateFiles(mcpV2, new Map(Object.entries(input)));
  expect(files.get('add.ts')).toContain('outputSchema: fromZod');
  expect(typeErrors(new Map(files), undefined, { exactOptionalPropertyTypes: true })).toEqual([]);
}, 240_000);
