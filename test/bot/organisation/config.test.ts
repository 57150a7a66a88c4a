import { expect, it, vi } from 'vitest';
import { outdated, single, world } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));

const path = '.github/sdkshift.yml';
const link = (content) => ({ mode: '120000', content });
const off = 'enabled: false\n';

it.each([
  ['the file', { [path]: link('../config/bots.yml'), 'config/bots.yml': link('./off.yml'), 'config/off.yml': off }],
  ['its folder', { '.github': link('meta'), 'meta/sdkshift.yaml': off }],
])('follows a link in the place of %s, in the repository and in the organisation', async (_, files) => {
  const own = await single({ ...outdated, ...files });
  const shared = await world({ 'acme/.github': { files }, 'acme/app': { files: outdated } });
  for (const { run } of [own, shared]) expect((await run()).detail).toContain('switched off');
});

it.each([
  ['leads out of the repository', { [path]: link('../../off.yml') }],
  ['leads out of the repository', { [path]: link('/off.yml') }],
  ['leads to no file', { [path]: link('gone.yml') }],
  ['leads to no file', { [path]: link('sdkshift.yml') }],
  ['is a config too', { [path]: off, '.github/SDKshift.yaml': off }],
  ['is a folder', { [`${path}/a`]: off }],
  ['is in a submodule', { '.github': { mode: '160000', content: '' } }],
])('names a config that %s, and opens no pull request', async (cause, files) => {
  const { repo, run } = await single({ ...outdated, ...files });
  expect(await run()).toMatchObject({ state: 'failed', detail: expect.stringContaining(cause) });
  expect([repo.pulls(), repo.issue(1).body]).toEqual([[], expect.stringContaining(cause)]);
});

it.each(['acme/app', 'acme/.github'])('refuses an oversized config in %s without reading it', async (name) => {
  const { github, run } = await world({ 'acme/app': { files: outdated }, 'acme/.github': {} });
  const repo = github.repo(name);
  repo.push({ files: { [path]: '#'.repeat(100_001) } });
  expect(await run()).toMatchObject({ state: 'failed', detail: expect.stringContaining('longer than') });
  const blob = repo.git('rev-parse', `HEAD:${path}`).trim();
  expect(github.requests.filter((request) => request.path.includes(blob) || request.path.includes(path))).toEqual([]);
});

it.each([
  ['is a config too', { [path]: off, '.github/SDKshift.yaml': off }],
  ['keep one of them', { [path]: off, '.github/SDKshift.yml': off }],
  ['is not UTF-8', { [path]: Buffer.from(`\uFEFF${off}`, 'utf16le') }],
  ['is not UTF-8', { [path]: Buffer.from('labels: [d\xE9pendances]\n', 'latin1') }],
  ['longer than', { [path]: `#${'é'.repeat(50_000)}` }],
  ['switched off', { '.GitHub/SDKshift.YML': `\uFEFFenabled: false\r\n` }],
])('says "%s" of a config wherever it lies', async (words, files) => {
  const own = await single({ ...outdated, ...files });
  const shared = await world({ 'acme/.github': { files }, 'acme/app': { files: outdated } });
  const extending = await world({
    'acme/base': { files },
    'acme/app': { files: { ...outdated, [path]: '_extends: base' } },
  });
  for (const { run } of [own, shared, extending]) expect((await run()).detail).toContain(words);
});

it.each([403, 404, 451])("stops at an organisation's repository whose files answer %i", async (status) => {
  const { github, run } = await world({ 'acme/.github': { files: { [path]: off } }, 'acme/app': { files: outdated } });
  github.before(/acme\/\.github\/git/, () => ({ status, body: { message: 'Refused' } }));
  expect(await run()).toMatchObject({
    state: 'failed',
    detail: expect.stringMatching(/^acme\/\.github.*may not read/),
  });
  expect(github.writes()).toEqual([]);
});

it("warns where an installation on some repositories cannot see the organisation's", async () => {
  const hidden = { private: true, installed: false, files: { [path]: off } };
  const { run, warnings } = await world({ 'acme/app': { files: outdated }, 'acme/.github': hidden });
  await run({ mode: 'scan' });
  expect(warnings).toEqual(['acme/.github does not exist or is hidden from the app']);
});
