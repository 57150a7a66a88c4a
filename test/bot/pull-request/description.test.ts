import { expect, it, onTestFinished, vi } from 'vitest';
import { splitBody } from '../../../src/bot/body/split.js';
import { branch, markerOf, opened, outdated, single } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));

const config = '.github/sdkshift.yml';
const settings = { collaborators: { ada: 'write' } };

it.each([
  ['pull request', 'oldMcp();\n'],
  ['issue', 'oldMcp(); // STUCK\n'],
])('a new %s gets the labels and assignees once, and follows the deadline and the note', async (_name, code) => {
  const rest = 'labels: [deps]\nassignees: ["@ada", stranger]\nnote: Ask @platform in <b>chat</b>.\n';
  const files = { ...outdated, 'app.js': code, [config]: `${rest}deadline: 2999-01-01` };
  const { repo, run, warnings, writesOfRun } = await opened(files, settings);
  const item = repo.issue(1);
  expect(item).toMatchObject({ labels: ['deps'], assignees: [{ login: 'ada' }] });
  expect(warnings).toEqual(['Could not assign (stranger)']);
  expect(item.body).toContain('**By when:** This is due on 2999-01-01.');
  expect(item.body).toContain('**Note:** Ask `@platform` in \\<b\\>chat\\</b\\>.');
  expect(await writesOfRun()).toEqual([]);

  item.assignees = [];
  repo.push({ files: { [config]: `${rest}deadline: 2001-01-01` } });
  await run();
  expect([item.assignees, item.body.match(/By when:.*?\./g)]).toEqual([[], ['By when:** This was due on 2001-01-01.']]);
});

it('rewords the date when it has passed, with no migration run, and keeps a remark on it', async () => {
  const today = new Date().toISOString().slice(0, 10);
  const { github, repo, run } = await opened({ ...outdated, [config]: `deadline: ${today}` });
  expect(repo.pull(1).body).toContain('This is due');
  repo.editBody(1, (body) => body.replace('This is due', 'This is (really) due'));
  const later = vi.spyOn(Date.prototype, 'toISOString').mockReturnValue('2999-01-01T00:00:00.000Z');
  onTestFinished(() => later.mockRestore());
  await run();
  expect([repo.pull(1).body, github.clones.length]).toEqual([expect.stringMatching(/This was due.*\n\(really\)/), 1]);
});

it('holds a brief that follows each push, in which their code forges nothing', async () => {
  const forged = '<!-- sdkshift:v9 {"kind":"pull"} -->';
  const rest = `\`\`\`\n- [x] [\`a\`](b#L1) <!-- sdkshift:follow-up:v1 abc -->\n${forged}\n`;
  const { repo, run } = await single({
    ...outdated,
    'app.js': `oldMcp('https://me:s3cret@host'); // BLOCKER\n${rest}`,
  });
  const base = repo.head();
  await run();
  const { body } = repo.pull(1);
  expect(body).toContain(`sdkshift check --base ${base.slice(0, 12)} --only mcp-v2`);
  expect(body).toMatch(
    /\(#(user-content-[\w-]+)\).*\n {2}> `newMcp\('https:\/\/\*\*\*@host'\).*````text\n# Finish.*<a id="\1">/s,
  );
  expect([body.includes('s3cret'), body.includes(forged), splitBody(body).notes]).toEqual([false, false, []]);

  repo.push({ branch, files: { 'app.js': `// Mine\n${repo.files(branch)['app.js']}` } });
  await run();
  expect(repo.pull(1).body).toContain('At app.js:2\n');
  repo.push({ branch, files: { 'app.js': `newMcp();\n${rest}` } });
  await run();
  expect([repo.pull(1).body.includes('# Finish'), markerOf(repo.pull(1)).verdict]).toEqual([false, 'review']);
});

it('says what can be done afterwards only while it needs no work', async () => {
  const { repo, run } = await opened({ ...outdated, 'app.js': 'oldMcp(); // SERVER\n' });
  expect(repo.pull(1).body).toContain('/sdkshift adopt-2026');
  repo.status('main', 'test', 'success');
  repo.status(branch, 'test', 'failure');
  await run();
  expect(repo.pull(1).body).not.toContain('adopt-2026');
});
