import { describe, expect, it } from 'vitest';
import { manifest, quickBot, single } from '../support/world.js';
import { filler, makeServer, newImport, oldFile, oldImport, onV1, onV2, proposed } from './projects.js';

const suggesting = (...lines) => expect.stringContaining(`\n\`\`\`suggestion\n${lines.join('\n')}\n\`\`\`\n`);
const listingFiles = /^GET .*\/pulls\/1\/files$/;

describe('old-SDK code in a package that has moved', () => {
  it('gets one review with a suggestion, and never the same again', async () => {
    const { repo, run, writesOfRun, reviews, comments } = await proposed(onV2, { 'a.ts': oldFile });
    await run();
    expect(reviews).toMatchObject([{ state: 'COMMENTED', commit_id: repo.head('topic') }]);
    expect(comments).toMatchObject([{ path: 'a.ts', line: 1, side: 'RIGHT', body: suggesting(newImport) }]);
    expect(await writesOfRun()).toEqual([]);

    repo.push({ branch: 'topic', from: 'main', files: { 'a.ts': `// Moved down by a force push.\n${oldFile}` } });
    expect(await writesOfRun()).toEqual([]);
    repo.push({ branch: 'topic', files: { 'b.ts': oldFile } });
    await run();
    expect(comments.map(({ path }) => path)).toEqual(['a.ts', 'b.ts']);
  });

  it('is found in a renamed file with CRLF, on the added line alone', async () => {
    const crlf = (text) => text.replaceAll('\n', '\r\n');
    const code = `${newImport}\n${makeServer}\n${filler(20)}`;
    const call = "server.tool('ping', () => ({ content: [] }));\n";
    const base = { ...onV2, 'a.ts': crlf(code), 'old.ts': oldFile };
    const files = { 'a.ts': null, 'b.ts': crlf(code + call), 'old.ts': null, 'moved.ts': oldFile };
    const { run, comments } = await proposed(base, files);
    await run();
    const body = suggesting("server.registerTool('ping', {}, () => ({ content: [] }));");
    expect(comments).toMatchObject([{ path: 'b.ts', line: 23, body }]);
  });

  it('gets a diff and no suggestion when the change spans two hunks', async () => {
    const use = `${makeServer}\nserver.tool('ping', () => ({ content: [] }));\n`;
    const { run, comments } = await proposed(
      { ...onV2, 'a.ts': filler(20) },
      { 'a.ts': `${oldImport}\n${filler(20)}${use}` },
    );
    await run();
    expect(comments).toMatchObject([{ line: 1, body: expect.stringMatching(/```diff\n.*\+server\.registerTool/s) }]);
    expect(comments[0].body).not.toContain('```suggestion');
  });

  it('is listed in the body when GitHub gives no patch', async () => {
    const { run, reviews, comments } = await proposed({ ...onV2, 'a.ts': '' }, { 'a.ts': oldFile + filler(3000) });
    await run();
    expect(comments).toEqual([]);
    expect(reviews[0].body).toMatch(/\[`a\.ts:1`\]\(.*#L1\).*This review is partial/s);
  });

  it('gets twenty comments at most, with the rest summed up', async () => {
    const files = Object.fromEntries(Array.from({ length: 23 }, (_, index) => [`f${index}.ts`, oldFile]));
    const { run, reviews, comments } = await proposed(onV2, files);
    await run();
    expect(comments).toHaveLength(20);
    expect(reviews[0].body.match(/^- \[`f\d+\.ts:1`\]/gm)).toHaveLength(3);
  });

  it('is reviewed in a fork, deleted or not, by the config of the base repository', async () => {
    const { github, repo, run } = await single(onV2);
    const fork = github.repo(repo.fork('guest'));
    const config = 'reviewComments: false\nignoreRules: [mcp-v2/old-sdk]\n';
    fork.push({ branch: 'sdkshift/mcp-v2', files: { 'a.ts': oldFile, '.github/sdkshift.yml': config } });
    const { pull } = repo.openPull({ head: 'guest:sdkshift/mcp-v2', by: 'guest' });
    fork.remove();
    await run();
    expect(pull.comments).toMatchObject([{ path: 'a.ts', body: suggesting(newImport) }]);
    expect(github.clones).toEqual(['acme/app']);
  });

  it('is reviewed at the new head when that moves mid-review', async () => {
    const { github, repo, run, reviews, comments } = await proposed(onV2, { 'a.ts': oldFile });
    github.after(listingFiles, () => repo.push({ branch: 'topic', files: { 'a.ts': filler(9) + oldFile } }));
    await run();
    expect(reviews).toMatchObject([{ commit_id: repo.head('topic') }]);
    expect(comments).toMatchObject([{ line: 10 }]);
  });

  it('goes in the body alone when GitHub refuses a comment', async () => {
    const { github, run, reviews, comments } = await proposed(onV2, { 'a.ts': oldFile });
    const patch = `@@ -0,0 +1,1 @@\n+${oldImport}`;
    github.after(listingFiles, () => ({
      status: 200,
      body: [{ filename: 'b.ts', status: 'added', changes: 1, patch }],
    }));
    github.repo('acme/app').push({ files: { 'b.ts': oldFile } });
    github.repo('acme/app').push({ branch: 'topic', from: 'main', files: { 'a.ts': filler(1) } });
    await run();
    expect(github.writes().map(({ status }) => status)).toEqual([422, 200]);
    expect(comments).toEqual([]);
    expect(reviews[0].body).toContain('`b.ts:1`');
  });

  it('is not reviewed twice when the answer to the review is lost', async () => {
    const { github, run, reviews } = await proposed(onV2, { 'a.ts': oldFile });
    github.after(/^POST .*\/reviews$/, () => ({ status: 502 }));
    await run();
    await run();
    expect(reviews).toHaveLength(1);
  });
});

describe('silence', () => {
  const config = (text) => ({ ...onV2, '.github/sdkshift.yml': text });
  it.each([
    ['new-SDK code', onV2, `${newImport}\n${makeServer}\n`],
    ['a line that is marked', onV2, `// sdkshift-ignore mcp-v2/old-sdk\n${oldFile}`],
    ['old code that was there before', { ...onV2, 'a.ts': oldFile }, oldFile + filler(1)],
    ['reviews that are off', config('reviewComments: false'), oldFile],
    ['an ignored path', config('ignorePaths: [a.ts]'), oldFile],
  ])('for %s', async (_name, base, text) => {
    const { writesOfRun, warnings } = await proposed(base, { 'a.ts': text });
    expect(await writesOfRun()).toEqual([]);
    expect(warnings).toEqual([]);
  });

  it('and no clone for v1 code in a repository on v1', async () => {
    const { github, run, reviews } = await proposed({ ...onV1, 'a.ts': oldFile }, { 'b.ts': oldFile });
    await run();
    expect(reviews).toEqual([]);
    expect(github.clones).toHaveLength(1);
  });

  it('in a dry run', async () => {
    const { writesOfRun } = await proposed(onV2, { 'a.ts': oldFile });
    expect(await writesOfRun({ mode: 'dry-run' })).toEqual([]);
  });

  it('is remembered, so that a sweep clones no head twice', async () => {
    const { github, run } = await proposed(onV2, { 'a.ts': filler(1) });
    const bot = quickBot();
    await run({ bot });
    await run({ bot });
    expect(github.clones).toHaveLength(1);
  });
});

describe('a bare bump', () => {
  const apps = (range) => ({ '@modelcontextprotocol/sdk': '^1.25.0', '@modelcontextprotocol/ext-apps': range });
  it.each([
    ['the SDK', { '@modelcontextprotocol/sdk': '^2.0.0', '@modelcontextprotocol/ext-apps': '^1.0.0' }],
    ['a companion', apps('^2.2.0')],
  ])('of %s gets one comment that says what breaks and links our pull request', async (_name, raised) => {
    const base = { 'package.json': manifest(apps('^1.0.0')), 'a.ts': oldFile };
    const { repo, run, reviews } = await proposed(base, { 'package.json': manifest(raised) });
    await run();
    repo.push({ branch: 'topic', from: 'main', files: { 'package.json': manifest(raised) }, message: 'Rebased' });
    await run();
    expect(repo.pull(1).comments).toMatchObject([{ body: expect.stringMatching(/v2 packages: 1 place.*#2 raises/s) }]);
    expect(reviews).toEqual([]);
  });

  it('within the old major gets none', async () => {
    const minor = { 'package.json': onV1['package.json'].replace('1.25', '1.26') };
    const { repo, run } = await proposed({ ...onV1, 'a.ts': oldFile }, minor);
    await run();
    expect(repo.pull(1).comments).toEqual([]);
  });
});

it.each([
  [
    'mcp-v2/zod-3-schema',
    { '@modelcontextprotocol/server': '^2.6.0', zod: '^3.25.0' },
    `${newImport}
import { z } from 'zod';
${makeServer}
server.registerTool('a', { inputSchema: z.object({ a: z.string() }) }, () => ({ content: [] }));`,
  ],
  [
    'mcp-v2/oauth-issuer-binding',
    { '@modelcontextprotocol/client': '^2.6.0' },
    `import { auth } from '@modelcontextprotocol/client';
const store = new Map();
const provider = { saveTokens({ access_token }) { store.set('tokens', { access_token }); }, tokens: () => store.get('tokens') };
await auth(provider, { serverUrl: process.env.URL });`,
  ],
  [
    'mcp-v2/ext-apps-inbound-drop',
    { '@modelcontextprotocol/client': '^2.6.0', '@modelcontextprotocol/ext-apps': '^2.2.0' },
    `import { Client } from '@modelcontextprotocol/client';
import { params, save } from './teardown.js';
const client = new Client({ name: 'view', version: '1.0.0' }, { versionNegotiation: { mode: 'auto' } });
client.setRequestHandler('ui/resource-teardown', { params }, save);`,
  ],
  [
    'a2a-v1/old-shape',
    { '@a2a-js/sdk': '^1.3.0' },
    `import { ClientFactory } from '@a2a-js/sdk/client';
const client = await new ClientFactory().createFromUrl(process.env.URL);
await client.sendMessage({ message: { kind: 'message', messageId: '1', role: 'user', parts: [{ kind: 'text', text: 'Hi' }] } });`,
  ],
])('comments on the lasting hazard %s', async (rule, dependencies, code) => {
  const { run, comments } = await proposed({ 'package.json': manifest(dependencies) }, { 'a.js': code });
  await run();
  expect(comments).toContainEqual(expect.objectContaining({ path: 'a.js', body: expect.stringContaining(rule) }));
});

it.each([
  [
    'beside the new',
    {
      'package.json': manifest({
        '@modelcontextprotocol/sdk': '^1.25.0',
        ...JSON.parse(onV2['package.json']).dependencies,
      }),
      'a.ts': oldFile,
    },
  ],
  ['in place of the new, with no code', onV1],
  ['in a new package', { 'tool/package.json': onV1['package.json'] }],
])('says once that the old dependency comes back %s', async (_name, files) => {
  const { comments, run, writesOfRun } = await proposed(onV2, files);
  await run();
  expect(comments).toMatchObject([
    { path: Object.keys(files)[0], line: 4, body: expect.stringContaining('mcp-v2/old-dependency') },
  ]);
  expect(await writesOfRun()).toEqual([]);
});

it('says nothing of one more package on the old SDK while others are on it too', async () => {
  const { reviews, run } = await proposed(
    { ...onV2, 'old/package.json': onV1['package.json'] },
    { 'tool/package.json': onV1['package.json'] },
  );
  await run();
  expect(reviews).toEqual([]);
});
