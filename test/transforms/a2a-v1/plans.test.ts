import { expect, test } from 'vitest';
import { a2aV1 } from '../../../transforms/a2a-v1/index.js';
import { migrateFiles } from '../kit/fixture-runner.js';
import { inStyle, manifest } from './manifest.js';
import { review } from './review.js';

const agent = (body: string) => `import { DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';

const card = { name: 'Echo', description: '', version: '1', url: 'http://localhost/', capabilities: {}, skills: [] };
const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), {
  async execute({ userMessage, taskId, contextId }, bus) {
    ${body}
    bus.finished();
  },
  async cancelTask() {},
});
express()
  .use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }))
  .use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
`;
const ANSWER =
  "bus.publish({ kind: 'message', role: 'agent', messageId: taskId, parts: [{ kind: 'text', text: 'hi' }] });";

const repository = (files: Record<string, string>, more = {}) =>
  new Map(Object.entries({ 'package.json': JSON.stringify({ ...manifest, ...more }), ...files }));
const added = async (files: Record<string, string>, more = {}) => {
  const input = repository(files, more);
  const result = await migrateFiles(inStyle('boundary'), input);
  const paths = [...result.files.keys()].filter((path) => !input.has(path)).sort();
  return { ...result, paths, folders: [...new Set(paths.map((path) => path.replace(/\/[^/]+$/, '')))] };
};
const TYPE = "import type { Part } from '@a2a-js/sdk';\nexport type Parts = Part[];\n";
const STORE = "const { InMemoryTaskStore } = require('@a2a-js/sdk/server');\n";

test('`a2aStyle` chooses among the plans', () => {
  const ids = (a2aStyle: string) => a2aV1.plans?.({ a2aStyle }).map(({ id }) => id);
  expect(['auto', 'native', 'boundary'].map(ids)).toEqual([['native', 'boundary'], ['native'], ['boundary']]);
});

test('an agent that only answers with messages is rewritten, with nothing left to do', async () => {
  const { files, findings } = await migrateFiles(inStyle('auto'), repository({ 'agent.js': agent(ANSWER) }));
  expect(findings).toEqual([]);
  expect(files.get('agent.js')).toContain('AgentEvent.message(');
});

test.for([
  "bus.publish({ kind: 'task', id: taskId, contextId, status: { state: 'completed' } });",
  `setTimeout(() => { ${ANSWER} });`,
  `await fetch('/log', { body: JSON.stringify(userMessage) }); ${ANSWER}`,
  'bus.publish(globalThis.canned);',
])('under `auto`, the native plan leaves more than the boundary for %s', async (body) => {
  const input = repository({ 'agent.js': agent(body) });
  const [auto, boundary] = [await migrateFiles(inStyle('auto'), input), await migrateFiles(inStyle('boundary'), input)];
  expect(auto.files).toEqual(boundary.files);
  expect(boundary.findings).toEqual([]);
  expect(new Set(auto.findings.map(({ rule, severity }) => `${rule} ${severity}`))).toEqual(
    new Set(['a2a-v1/native blocker']),
  );
});

test('a review is quiet behind the boundary, and still reads code that imports 1.x itself', async () => {
  const executor = `export const executor = { execute: async (request, bus) => ${ANSWER.slice(0, -1)}, cancelTask() {} };`;
  const { files } = await added({ 'agent.js': agent(ANSWER), 'executor.js': executor });
  expect(await review(files)).toEqual([]);
  expect(await review(files.set('new.js', agent(ANSWER)))).toContainEqual(expect.objectContaining({ file: 'new.js' }));
});

test('a repository gets only the parts that it uses', async () => {
  const types = await added({ 'src/a.ts': TYPE });
  expect(types.paths).toEqual(['src/a2a-compat/index.ts', 'src/a2a-compat/values.ts']);
  expect(types.files.get('src/a2a-compat/values.ts')).not.toMatch(/Task|import/);
  const server = await added({ 'a.js': "export * from '@a2a-js/sdk/server';" });
  expect(
    server.paths.filter((path) => /from ['"](express|.*(grpc|sdk\/client))/.test(server.files.get(path) ?? '')),
  ).toEqual([]);
});

test.for<[string[], string[]]>([
  [['src/a/x.ts', 'src/b/y.ts', 'scripts/z.ts', 'test/t.ts'], ['src/a2a-compat']],
  [['lib/x.ts', 'lib/y.ts', 'bin/z.ts', 'main.ts'], ['lib/a2a-compat']],
  [['src/pages/api/agent.ts'], ['src/a2a-compat']],
  [
    ['web/tsconfig.json', 'web/x.ts', 'api/tsconfig.json', 'api/y.ts'],
    ['api/a2a-compat', 'web/a2a-compat'],
  ],
  [['src/x.ts', 'src/a2a-compat.ts'], ['src/a2a-compat-2']],
])('the modules for %j go to %j', async ([paths, folders]) => {
  expect(
    (await added(Object.fromEntries(paths.map((path) => [path, path.endsWith('.ts') ? TYPE : '{}'])))).folders,
  ).toEqual(folders);
});

test('no module has a name that Next.js gives a meaning to under `app/`', async () => {
  const entries = ['server', 'server/express', 'client'].map((entry) => `export * from '@a2a-js/sdk/${entry}';`);
  const { paths, folders } = await added({ 'app/agent.ts': entries.join('\n') });
  expect(folders).toEqual(['app/a2a-compat']);
  const reserved =
    /\/(page|layout|route|loading|error|template|default|not-found|icon|sitemap|forbidden|unauthorized)\./;
  expect(paths.filter((path) => reserved.test(path))).toEqual([]);
});

test("the folder is added to a package's list of files, and an image that leaves it out is a blocker", async () => {
  const shipped = async (listed: string[], copied: string) => {
    const { files, findings } = await added(
      { 'main.cjs': STORE, Dockerfile: `FROM node:22\nCOPY ${copied} ./\n` },
      { files: listed },
    );
    return [JSON.parse(files.get('package.json') ?? '').files, findings.map(({ file }) => file)];
  };
  expect(await shipped(['main.cjs'], 'package.json main.cjs')).toEqual([['a2a-compat', 'main.cjs'], ['Dockerfile']]);
  expect(await shipped(['**/*.cjs'], '.')).toEqual([['**/*.cjs'], []]);
});

test('0.2 keeps its imports from the root, and its path for the card', async () => {
  const { files, findings } = await added(
    { 'a.js': "export { A2AClient, A2AError, A2AExpressApp } from '@a2a-js/sdk';" },
    { dependencies: { '@a2a-js/sdk': '^0.2.2' } },
  );
  expect(findings).toEqual([]);
  expect(files.get('a2a-compat/index.js')).toContain("export { A2AError } from './server.js';");
  expect(files.get('a2a-compat/settings.js')).toContain('.well-known/agent.json');
  expect(JSON.parse(files.get('package.json') ?? '').dependencies).toHaveProperty('express');
});

test("npm is told to keep a database driver that is outside the range of the SDK's optional peer", async () => {
  const overridesFor = async (driver, more = {}) => {
    const source = { 'a.js': "export { A2AClient } from '@a2a-js/sdk/client';", ...more };
    const { files } = await added(source, { dependencies: { '@a2a-js/sdk': '^0.3.4', 'better-sqlite3': driver } });
    return JSON.parse(files.get('package.json') ?? '').overrides;
  };
  expect(await overridesFor('^11.9.1')).toEqual({ '@a2a-js/sdk': { 'better-sqlite3': '$better-sqlite3' } });
  expect(await overridesFor('^12.1.0')).toBeUndefined();
  expect(await overridesFor('^11.9.1', { 'yarn.lock': '' })).toBeUndefined();
});

test('TypeScript keeps the types of Express that 0.2 brought along', async () => {
  const typesFor = async (path) => {
    const source = { [path]: "export { A2AExpressApp } from '@a2a-js/sdk';" };
    const { files } = await added(source, { dependencies: { '@a2a-js/sdk': '^0.2.2' } });
    return JSON.parse(files.get('package.json') ?? '').devDependencies;
  };
  expect(await typesFor('a.ts')).toEqual({ '@types/express': '^4.17.23' });
  expect(await typesFor('a.js')).toBeUndefined();
});

test('the wire check starts an agent, but not its boundary, a Worker or a route', async () => {
  const { files } = await added({
    'agent.js': agent(ANSWER),
    'worker.js': 'export default { async fetch() { new DefaultRequestHandler(); } };',
    'route.js': 'export async function POST() { new DefaultRequestHandler(); }',
  });
  const { wire } = await a2aV1.load();
  expect([...files].flatMap(([path, text]) => (wire?.startsServer.test(text) ? path : []))).toEqual(['agent.js']);
});

test('a server that is written by hand, with only the types, is told that it offers no 1.0', async () => {
  const { findings } = await added({
    'a.ts': `${TYPE}export const sends = (method: string) => method === 'message/send';`,
  });
  expect(findings).toMatchObject([{ rule: 'a2a-v1/new-peers', severity: 'info', line: 3 }]);
});

test('only a CommonJS agent is told that its error codes change', async () => {
  const isTold = async (type: string) =>
    (await added({ 'agent.ts': agent(ANSWER) }, { type })).notes?.some((note) => note.includes('-32603'));
  expect([await isTold('commonjs'), await isTold('module')]).toEqual([true, false]);
});
