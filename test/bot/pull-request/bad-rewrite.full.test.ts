import { expect, it } from 'vitest';
import { createBot } from '../../../src/bot/visit.js';
import { prepareMigration } from '../../../src/migrate/prepare.js';
import { mcpV2 } from '../../../transforms/mcp-v2/index.js';
import { hasSandbox } from '../../machine.js';
import { branch, single } from '../support/world.js';

// The real migration with a fault planted in it, the real checks and the published packages.

const files = {
  'package.json': JSON.stringify({
    type: 'module',
    bin: 'server.ts',
    dependencies: { '@modelcontextprotocol/sdk': '1.32.3' },
  }),
  'server.ts': `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'lights', version: '1.0.0' });
server.tool('on', async () => ({ content: [] }));
server.tool('off', async () => ({ content: [] }));
await server.connect(new StdioServerTransport());
`,
};

async function openedWith(fault: (text: string) => string) {
  const transform = await mcpV2.load();
  const migrate = async (input) => {
    const output = await transform.migrate(input);
    return { ...output, files: new Map([...output.files].map(([path, text]) => [path, fault(text)])) };
  };
  const faulty = { ...mcpV2, load: async () => ({ ...transform, migrate }) };
  const { repo, run } = await single(files);
  await run({ bot: createBot((dir, options) => prepareMigration(dir, options, undefined, { migrations: [faulty] })) });
  return repo;
}

it('opens a draft that names the line at which a rewrite broke the types', async () => {
  const repo = await openedWith((text) => text.replace('content: []', 'content: 1'));
  const { pull, body } = repo.pull(1);
  expect(pull.draft).toBe(true);
  expect(body).toContain('mcp-v2/type-error');
  expect(body).toContain(`/blob/${repo.head(branch)}/server.ts#L5`);
});

it.skipIf(!hasSandbox)('opens a draft that names the tool which a rewrite lost, though it compiles', async () => {
  const { pull, body } = (await openedWith((text) => text.replace(/.*'off'.*\n/, ''))).pull(1);
  expect(pull.draft).toBe(true);
  expect(body).toContain('no longer has `tool off`');
  expect(body).not.toContain('mcp-v2/type-error');
});
