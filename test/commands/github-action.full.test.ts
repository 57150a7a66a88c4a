import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { readInputs } from '../../src/commands/github-action/inputs.js';
import { v1Server } from '../bot/support/binary.js';
import { branch, unrelated, world } from '../bot/support/world.js';

const action = parse(readFileSync('action.yml', 'utf8'));

/** Runs the last step of action.yml as a runner would. The test run has already done the build step's work. */
async function applyMigration({ apiUrl, token, repository, visibility = 'private', inputs = {} }) {
  const dir = mkdtempSync(join(tmpdir(), 'runner-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const file = (name, text = '') => {
    writeFileSync(join(dir, name), text);
    return join(dir, name);
  };
  const evaluate = (text) =>
    text.replace(/\$\{\{ (\w+)\.([\w-]+) \}\}/g, (_, context, name) =>
      context === 'github' ? { token }[name] : (inputs[name] ?? evaluate(action.inputs[name].default ?? '')),
    );
  const step = action.runs.steps.at(-1);
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(PATH|NODE_OPTIONS|LOOPBACK_)/.test(name))),
    ...{ CI: 'true', GITHUB_ACTIONS: 'true', HOME: dir, GITHUB_WORKSPACE: dir, GITHUB_ACTION_PATH: resolve('.') },
    ...{ GITHUB_API_URL: apiUrl, GITHUB_REPOSITORY: repository },
    GITHUB_EVENT_PATH: file('event.json', JSON.stringify({ repository: { visibility } })),
    GITHUB_STEP_SUMMARY: file('summary'),
    GITHUB_OUTPUT: file('output'),
    ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, evaluate(value)])),
  };
  const args = ['--noprofile', '--norc', '-eo', 'pipefail', file('step.sh', step.run)];
  const { exitCode, stdout, stderr } = await execa('bash', args, { cwd: dir, env, extendEnv: false, reject: false });
  const read = (name) => readFileSync(join(dir, name), 'utf8');
  return { exitCode, stdout, stderr, summary: read('summary'), output: read('output') };
}

/** The local GitHub under the paths of an Enterprise Server, and no others. */
async function enterpriseUrl(github) {
  const server = createServer((incoming, outgoing) => {
    const [, path] = /^\/api\/v3(\/(?!graphql).*)/.exec(incoming.url) ?? /^\/api(\/graphql)$/.exec(incoming.url) ?? [];
    if (!path) return void outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const forward = (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    incoming.pipe(request(github.url + path, { method, headers }, forward));
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/api/v3`;
}

it("opens a pull request with the runner's token and no input, and only one", async () => {
  const { github } = await world({ 'acme/app': { files: v1Server(), private: true } });
  const token = github.botToken('acme/app', 'github-actions[bot]');
  const runner = { apiUrl: await enterpriseUrl(github), token, repository: 'acme/app' };
  const first = await applyMigration(runner);
  expect(first).toMatchObject({ exitCode: 0, stderr: '' });
  expect(github.repo('acme/app').files(branch)['server.js']).toContain('@modelcontextprotocol/server');
  expect(first.stdout).toMatch(/^::stop-commands::([\w-]{36})\nacme\/app .*opened.*\n::\1::$/);
  expect(first.summary).toMatch(/^## sdkshift\n[\s\S]*acme\/app\/pull\/1/);
  expect(first.output).toMatch(/^pull-requests=\["http[^"]+\/acme\/app\/pull\/1"\]\n$/);
  expect(JSON.stringify(first)).not.toContain(token);
  expect(github.requests).toContainEqual({ method: 'POST', path: '/graphql', status: 200 });

  const writes = github.writes().length;
  expect(await applyMigration(runner)).toMatchObject({ exitCode: 0, output: first.output });
  expect(github.writes()).toHaveLength(writes);
});

it('names no private repository where the log is public', async () => {
  const { github } = await world({
    'acme/open': { files: { 'package.json': '{' } },
    'acme/secret': { files: { 'package.json': '{' }, private: true },
    'acme/web': { files: unrelated },
  });
  const inputs = { org: 'acme', 'dry-run': 'True', 'app-id': github.env.APP_ID, 'private-key': github.env.PRIVATE_KEY };
  const result = await applyMigration({
    apiUrl: github.url,
    token: '',
    repository: 'acme/web',
    visibility: 'public',
    inputs,
  });
  expect(result.exitCode).toBe(1);
  for (const text of [result.stdout, result.summary]) expect(text).toMatch(/acme\/open[\s\S]*1 private repository/);
  expect(JSON.stringify(result)).not.toContain('secret');
  expect(github.writes()).toEqual([]);
});

it('keeps inputs as text', async () => {
  for (const { run = '' } of action.runs.steps) expect(run).not.toContain('${{');
  const { github } = await world({});
  const inputs = { repo: 'acme/$(echo app)' };
  const result = await applyMigration({ apiUrl: github.url, token: 'unused', repository: 'acme/app', inputs });
  expect(result).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining("input `repo` argument 'acme/$(echo app)'"),
  });
  expect(github.requests).toEqual([]);

  expect(readInputs({ INPUT_ORG: ' acme ', INPUT_MATCH: '--dry-run\r\n!b\n', INPUT_LIMIT: '0' })).toEqual({
    org: 'acme',
    match: ['--dry-run', '!b'],
    limit: 0,
  });
  expect(() => readInputs({ INPUT_ORG: 'acme', INPUT_DRY_RUN: 'yes' })).toThrow('true or false');
  expect(() => readInputs({ INPUT_ORG: 'acme', INPUT_REPO: 'a/b' })).toThrow(
    'input `repo` cannot be used with input `org`',
  );
});
