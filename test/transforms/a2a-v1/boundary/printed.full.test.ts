import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import ts from 'typescript';
import { expect, onTestFinished, test } from 'vitest';
import { type Files, migrateFiles, readFolder } from '../../kit/fixture-runner.js';
import { errorsOnDisk } from '../../kit/type-check.js';
import { inStyle, manifest } from '../manifest.js';

// The modules as a repository gets them: cut down, and in its language.

const modules = fileURLToPath(new URL('../../../../node_modules', import.meta.url));

async function migrated(files: Files | Record<string, string>, type = 'module') {
  const own = files instanceof Map ? files : Object.entries(files);
  const result = await migrateFiles(
    inStyle('boundary'),
    new Map([['package.json', JSON.stringify({ ...manifest, type })], ...own]),
  );
  expect(result.findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
  const dir = mkdtempSync(join(tmpdir(), 'a2a-printed-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  symlinkSync(modules, join(dir, 'node_modules'));
  for (const [path, text] of result.files) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return (path: string) => join(dir, path);
}

/** A file that takes every name that an entry of 0.3 exports. */
function everyNameOf(entry: string, folder = entry) {
  const text = readFileSync(join(modules, 'a2a-sdk-v0/dist', folder, 'index.d.ts'), 'utf8');
  const names = [...text.matchAll(/^export \{(.*?)\}/gm)].flatMap(([, list = '']) =>
    list.split(',').map((item) => item.trim().split(' ').at(-1)),
  );
  return `export type { ${names.join(', ')} } from '@a2a-js/sdk${entry}';\n`;
}

const EVERYTHING = {
  'src/root.ts': everyNameOf(''),
  'src/server.ts': everyNameOf('/server'),
  'src/client.ts': everyNameOf('/client'),
  'src/express.ts': everyNameOf('/server/express'),
  'src/grpc-server.ts': everyNameOf('/server/grpc'),
  'src/grpc-client.ts': everyNameOf('/client/grpc', 'client/transports/grpc'),
};

test.for<[string, ts.CompilerOptions]>([
  [
    'module',
    {
      exactOptionalPropertyTypes: true,
      noUncheckedIndexedAccess: true,
      noPropertyAccessFromIndexSignature: true,
      noUnusedLocals: true,
      noUnusedParameters: true,
      noImplicitReturns: true,
      noImplicitOverride: true,
      verbatimModuleSyntax: true,
      erasableSyntaxOnly: true,
      declaration: true,
    },
  ],
  [
    'commonjs',
    {
      strict: false,
      esModuleInterop: true,
      target: ts.ScriptTarget.ES2020,
      module: ts.ModuleKind.CommonJS,
      moduleResolution: ts.ModuleResolutionKind.Node10,
    },
  ],
])('every name of 0.3 is there, and compiles as %s', async ([type, options]) => {
  const at = await migrated(EVERYTHING, type);
  expect(errorsOnDisk(Object.keys(EVERYTHING).map(at), { ...options, types: ['node'] })).toEqual([]);
});

test('programs that were written against 0.3 compile with only their imports changed', async () => {
  const programs = readFolder(fileURLToPath(new URL('../programs/fixtures', import.meta.url)));
  const at = await migrated(programs);
  expect(errorsOnDisk([...programs.keys()].map(at), { types: ['node'] })).toEqual([]);
});

test('CommonJS gets modules that run, and declarations for the types in its comments', async () => {
  const at = await migrated(
    {
      'main.js': `const { A2AClient, ClientFactory } = require('@a2a-js/sdk/client')
const server = require('@a2a-js/sdk/server')
const { A2AExpressApp, restHandler } = require('@a2a-js/sdk/server/express')

/** @type {import('@a2a-js/sdk/server').AgentExecutor} */
const executor = {
	async execute({ userMessage }, bus) { bus.publish({ ...userMessage, role: 'agent' }) },
	async cancelTask() {},
}
const app = require('express')()
const listener = app.listen(0, '127.0.0.1', async () => {
	const url = 'http://127.0.0.1:' + Object(listener.address()).port
	const card = { name: 'Echo', description: '', version: '1', protocolVersion: '0.3.0', url, capabilities: {}, defaultInputModes: [], defaultOutputModes: [], skills: [] }
	const requestHandler = new server.DefaultRequestHandler(card, new server.InMemoryTaskStore(), executor)
	new A2AExpressApp(requestHandler).setupRoutes(app).use(restHandler({ requestHandler }))
	for (const client of [new A2AClient(url), await new ClientFactory().createFromUrl(url)])
		console.log(JSON.stringify(await client.sendMessage({ message: { kind: 'message', role: 'user', messageId: 'm', parts: [] } })))
	process.exit()
})
`,
    },
    'commonjs',
  );
  expect((await execaNode(at('main.js'))).stdout.match(/"role":"agent"/g)).toHaveLength(2);
  expect(errorsOnDisk([at('main.js')], { allowJs: true, checkJs: true, types: ['node'] })).toEqual([]);
});
