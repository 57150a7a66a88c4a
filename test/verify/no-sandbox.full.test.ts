import { spawnSync } from 'node:child_process';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { wire } from '../../src/verify/checks/wire/index.js';
import { mcpWire } from '../../transforms/mcp-v2/wire.js';
import { folder } from '../migrate/folders.js';
import { startRegistry } from '../packages/registry.js';
import { checked } from './checks.js';

afterEach(() => void vi.unstubAllEnvs());

const answer = (tool) => `// StdioServerTransport
if (process.env.GITHUB_TOKEN) process.exit(1);
const answer = ({ id, method }: { id: number; method: string }) => JSON.stringify({ jsonrpc: '2.0', id,
  result: method === 'initialize' ? { protocolVersion: '2025-06-18', capabilities: { tools: {} } } : { tools: [{ name: '${tool}' }] } });
`;
const stdio = (tool) => `import { createInterface } from 'node:readline';
${answer(tool)}createInterface({ input: process.stdin }).on('line', (line) => console.log(answer(JSON.parse(line))));`;
const http = (tool) => `import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
${answer(tool)}createServer(async (request, response) =>
  response.writeHead(200, { 'content-type': 'application/json' }).end(answer(await json(request)))).listen(0, '127.0.0.1');`;

async function wireWithoutBubblewrap(before, after, noSandbox) {
  vi.stubEnv('PATH', folder());
  vi.stubEnv('GITHUB_TOKEN', 'canary');
  const files = { 'package.json': { type: 'module', bin: 'dist/main.js' }, 'src/main.ts': before };
  const { verification, draft } = await checked([wire], files, { 'src/main.ts': after }, { wire: mcpWire, noSandbox });
  return { ...verification[0], findings: draft.findings };
}

it('names the flag only to someone who has it', async () => {
  const detailFor = async (choice) => (await wireWithoutBubblewrap(stdio('a'), stdio('b'), choice)).detail;
  expect(await detailFor('offered')).toMatch(/^bubblewrap is not installed.*`--no-sandbox`/);
  expect(await detailFor(undefined)).toMatch(/^bubblewrap is not installed(?!.*no-sandbox)/);
});

it("starts a server, and asks none of the machine's other listeners", async () => {
  const neighbour = await startRegistry();
  onTestFinished(neighbour.stop);
  const { findings } = await wireWithoutBubblewrap(http('add'), http('sum'), 'chosen');
  expect(findings.map(({ message }) => message)).toEqual(['The server no longer has `tool add`.']);
  expect(neighbour.requests).toEqual([]);
});

it('places a crash on its line in the repository', async () => {
  const { findings } = await wireWithoutBubblewrap(
    stdio('add'),
    `\n\nthrow new Error('no');\n${stdio('add')}`,
    'chosen',
  );
  expect(findings).toMatchObject([{ file: 'src/main.ts', line: 3 }]);
});

it.each(['run', 'serve'])('is no flag of `%s`', (command) => {
  const { status, stderr } = spawnSync(process.execPath, ['dist/cli.js', command, '--no-sandbox'], {
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining("unknown option '--no-sandbox'")]);
});
