import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, it, onTestFinished } from 'vitest';
import { migrateOptions, resolveConfig } from '../../src/config/config.js';
import { readLocalConfig } from '../../src/config/local.js';
import { parseConfig } from '../../src/config/parse.js';
import { configJsonSchema } from '../../src/config/schema.js';
import { a2aV1 } from '../../transforms/a2a-v1/index.js';
import { mcp2026 } from '../../transforms/mcp-2026/index.js';
import { mcpV2 } from '../../transforms/mcp-v2/index.js';

const migrations = [mcpV2, a2aV1, mcp2026];
const defaultConfig = resolveConfig([], migrations);
const parse = (text) => parseConfig(text, 'sdkshift.yml', migrations);

describe('parsing', () => {
  it.each(['', '# nothing yet\n', '---\n', '\uFEFF', 'labels:\n  # - deps\n'])('reads %j as no settings', (text) => {
    expect(resolveConfig([parse(text)], migrations)).toEqual(defaultConfig);
  });

  it('reads a file with a BOM and CRLF like a clean one', () => {
    expect(parse('\uFEFFlabels:\r\n  - deps\r\ndraft: true\r\n')).toEqual({ labels: ['deps'], draft: true });
  });

  it.each([
    ['draft: true\nlables: [a]', 'sdkshift.yml:2: lables is not a setting; they are'],
    ['\uFEFF# c\r\n\r\ndraft: yes\r\n', 'sdkshift.yml:3: draft must be auto, true or false'],
    ['migrations:\n  mcp-v2: true\n  mcp-v3: true', ':3: migrations.mcp-v3 is not a migration; they are mcp-v2,'],
    ['migrations: [mcp-v2]', ':1: migrations must map migration ids'],
    ['reviewers:\n  - ann\n  - two words', ':3: reviewers.1 must be a login'],
    ['verify:\n  env:\n    PORT: 80', ':3: verify.env.PORT must be text'],
    ['verify:\n  cmd: x', ':2: verify.cmd is not a setting; they are command, env, scripts'],
    ['verify:\n  scripts: test', ':2: verify.scripts must be false, or a list'],
    ['verify:\n  scripts: []', ':2: verify.scripts must not be empty'],
    ['verify:\n  scripts:\n    - build\n    - 3', ':4: verify.scripts.1 must be text'],
    ['verify: sometimes', ':1: verify must be true, false'],
    ['- labels', ':1: must be a map of settings'],
    ['draft: true\ndraft: false', ':2: bad YAML'],
    ['labels:\n\t- a', ':2: bad YAML'],
    ['draft: true\nignorePaths:\n  - **/old', ':3: bad YAML: a value that starts with * needs quotes'],
    [`# ${'x'.repeat(100_000)}`, 'longer than 100000'],
  ])('names the key and line of fault %#', (text, message) => {
    expect(() => parse(text)).toThrow(message);
  });

  it('reports every fault at once', () => {
    expect(() => parse('draft: 1\nlabels: deps')).toThrow(/:1: draft .*\n.*:2: labels must be a list/);
  });

  it('has a JSON Schema that agrees with the parser', () => {
    const valid = new Ajv({ strict: false }).compile(configJsonSchema(migrations));
    expect(valid({ migrations: { 'mcp-2026': true }, draft: 'auto', verify: { command: 'node .' } })).toBe(true);
    expect(valid({ migrations: { 'mcp-v3': true } })).toBe(false);
    expect(valid({ lables: [] })).toBe(false);
  });
});

it("lays a repository's settings over the organisation's", () => {
  const organisation = parse('labels: [deps]\nverify: false\nmigrations: { mcp-2026: true }');
  const repository = parse('labels: [sdk]\na2aLegacyCompat: false\nmigrations: { a2a-v1: false }');
  const config = resolveConfig([organisation, repository], migrations);
  expect(config.labels).toEqual(['sdk']);
  expect(migrateOptions(config)).toMatchObject({
    only: ['mcp-v2', 'mcp-2026'],
    verify: false,
    settings: { a2aLegacyCompat: false },
  });
});

it('takes the default and the choices of a setting from the migration that declares it', () => {
  const style = { description: 'How it writes.', default: 'auto', choices: ['auto', 'old', 'new'] };
  const declaring = [{ ...mcpV2, settings: { style } }];
  const settingsIn = (text) => resolveConfig([parseConfig(text, 'a.yml', declaring)], declaring).settings;
  expect(settingsIn('')).toEqual({ style: 'auto' });
  expect(settingsIn('style: new')).toEqual({ style: 'new' });
  expect(() => settingsIn('style: true')).toThrow('a.yml:1: style must be auto, old or new');
});

describe('in a folder', () => {
  function folder() {
    const dir = mkdtempSync(join(tmpdir(), 'config-'));
    onTestFinished(() => rmSync(dir, { recursive: true }));
    mkdirSync(join(dir, '.github'));
    return dir;
  }

  it('needs no file, and takes .yaml for .yml', async () => {
    const dir = folder();
    expect(await readLocalConfig(dir, migrations)).toEqual(defaultConfig);
    writeFileSync(join(dir, '.github/sdkshift.yaml'), 'lockfile: false');
    expect((await readLocalConfig(dir, migrations)).lockfile).toBe(false);
  });

  it('follows no link out of it', async () => {
    const [dir, outside] = [folder(), folder()];
    writeFileSync(join(outside, 'other.yml'), 'lockfile: false');
    symlinkSync(join(outside, 'other.yml'), join(dir, '.github/sdkshift.yml'));
    await expect(readLocalConfig(dir, migrations)).rejects.toThrow('leads out of the folder');
  });
});

it('names a no-break space as the cause of bad YAML', () => {
  const text = 'draft: true\nlockfile:\u00A0false\nlabels: [a]\n';
  expect(() => parseConfig(text, 'a.yml', migrations)).toThrow('a.yml:2: bad YAML: the line holds a no-break space');
});
