import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder, git, repository, write } from '../migrate/folders.js';

const COMMAND = '::error::from the repository';
const source = `const help = \`\n  ${COMMAND}\n\`;\nimport { Client } from '@modelcontextprotocol/sdk/client/index.js';\nnew Client(\`\n${COMMAND}\`);`;
const manifest = (range: string) => JSON.stringify({ dependencies: { '@modelcontextprotocol/sdk': range } });
const QUICK = ['--no-verify', '--no-lockfile'];

function printed(...args: string[]) {
  const { stdout, stderr } = spawnSync(process.execPath, ['dist/cli.js', ...args], { encoding: 'utf8' });
  return stdout + stderr;
}

test.each([
  ['a range', ['scan'], { 'package.json': manifest(`1.29.0\n${COMMAND}`) }],
  ["a folder's name", ['scan'], { [`${COMMAND}/package.json`]: manifest('1.29.0') }],
  ['a key of the config', ['scan'], { '.github/sdkshift.yml': JSON.stringify({ [`a\n${COMMAND}`]: 1 }) }],
  ["a file's name", ['migrate', ...QUICK], { 'package.json': manifest('1.29.0'), [`${COMMAND}.js`]: `${source}(` }],
])('%s starts no line with ::', (_, args, files) => {
  const output = printed(...args, folder(files));
  expect(output).toContain(COMMAND);
  expect(output).not.toMatch(/^\s*::/m);
});

test('nor does the context of a patch, which still applies', () => {
  const dir = repository({ 'package.json': manifest('1.29.0'), 'a.js': source });
  const patch = printed('migrate', '--dry-run', ...QUICK, dir);
  expect(patch).toContain(COMMAND);
  expect(patch).not.toMatch(/^\s*::/m);
  write(dir, { patch });
  git(dir, 'apply', 'patch');
  expect(readFileSync(join(dir, 'a.js'), 'utf8')).toBe(source.replace('sdk/client/index.js', 'client'));
});
