import { expect, test } from 'vitest';
import { treeOf } from '../../src/migrate/tree.js';
import { programsInComplaint } from '../../src/verify/servers/placeholders/from-complaint.js';
import { placeholdersClause, withPlaceholders } from '../../src/verify/servers/placeholders/search.js';
import { wantsOf } from '../../src/verify/servers/placeholders/wants.js';

/** `server` stands for a program: it returns its complaint, or nothing when it starts. */
async function started(files, server, { mayGuess = true, configured = [], hasCommand = false } = {}) {
  const tree = treeOf(new Map(Object.entries(files)));
  const member = { dir: '', manifest: 'package.json', name: '@acme/notes', files: tree.paths };
  let starts = 0;
  const ask = async ({ placeholders: { env = {}, args = [] } = {} }) => {
    starts++;
    const errors = server(env, args);
    return typeof errors === 'string' ? { ending: 'exited', errors } : { observation: {}, errors: '' };
  };
  const entry = { file: 'a.js', cwd: '', args: [], env: {} };
  const clues = () => ({ wants: wantsOf(tree, member), configured, hasCommand });
  const { start, result } = await withPlaceholders(
    { start: entry, result: await ask(entry) },
    { clues, mayGuess, deadline: Infinity, ask },
  );
  return { env: {}, args: [], ...start.placeholders, starts, ok: 'observation' in result, start };
}

const KEY = expect.stringMatching(/^placeholder0*$/);
const ADDRESS = 'https://placeholder.invalid';
const silentWithout = (name) => (env) => (env[name] ? undefined : '');

test('a server that starts gets nothing, and is started once', async () => {
  expect(await started({ 'a.js': 'process.env.API_KEY' }, () => {})).toMatchObject({ starts: 1, ok: true });
});

test('a server gets what it names, one complaint at a time, and nothing else', async () => {
  const { env, start } = await started({ 'a.js': 'process.env.TOKEN; process.env.OTHER_KEY' }, (env) => {
    if (!env.TOKEN)
      return 'if (!process.env.OTHER_KEY) x();\n    ^\n\nError: no TOKEN [ERR_X]\n    at OTHER_KEY (a.js)';
    if (!env.VENDOR_URL) return 'The VENDOR_URL variable is missing';
    if (!env.TOKEN.startsWith('nt_')) return 'TOKEN must start with "nt_"';
  });
  expect(env).toEqual({ TOKEN: expect.stringMatching(/^nt_placeholder/), VENDOR_URL: ADDRESS });
  expect(placeholdersClause(start)).toBe(', with placeholders for `TOKEN`, `VENDOR_URL`');
});

test('each kind of read is found, and what has a default or picks a mode is left unset', async () => {
  const source = `const { A_TOKEN, REGION = 'eu', ADMIN_EMAIL: admin } = process.env;
const wait = Number(process.env['PATIENCE']), dir = requireEnv('NOTES_DIR'), base = process.env.BASE_URL ?? 'x';
if (process.env.PORT || process.env.USE_SSE || process.env.start === 'remote') listen(process.env.NODE_OPTIONS);
const settings = process.env.SETTINGS_FILE || '';`;
  const files = { 'a.js': source, 'a.test.js': 'process.env.IN_TESTS' };
  expect((await started(files, silentWithout('A_TOKEN'))).env).toEqual({
    A_TOKEN: KEY,
    ADMIN_EMAIL: 'placeholder@placeholder.invalid',
    PATIENCE: '1',
    NOTES_DIR: '.',
    SETTINGS_FILE: './package.json',
  });
});

test.each([
  `z.object({
  SITE: z
    .string()
    .url('Not a number'),
  TRANSPORT: z.enum(['http', 'stdio']),
  WORKERS: z.coerce.number().min(4),
  EXTRA_KEY: z.string().optional(),
}).parse(process.env);`,
  `cleanEnv(process.env, { SITE: url(), TRANSPORT: str({ choices: ['http', 'stdio'] }),
  WORKERS: num(), EXTRA_KEY: str({ default: '' }) });`,
])('a schema gives shapes: %#', async (source) => {
  expect((await started({ 'a.js': source, '.env.example': 'WORKERS=4' }, silentWithout('SITE'))).env).toEqual({
    SITE: ADDRESS,
    TRANSPORT: 'stdio',
    WORKERS: '4',
  });
});

test("an example's hosts and keys are never used", async () => {
  const example = `\uFEFFSTORE=postgres://me:secret@localhost:5432/app\r
DB_HOST=localhost\r\nexport BOT_TOKEN="xoxb-123-real"\r\nAREA=eu-west-1\r\n# CACHE_URL=x\r\nMCP_TRANSPORT=http\r\n`;
  expect((await started({ '.env.sample': example }, silentWithout('STORE'))).env).toEqual({
    STORE: 'postgres://placeholder:placeholder@placeholder.invalid/placeholder',
    DB_HOST: 'placeholder.invalid',
    BOT_TOKEN: expect.stringMatching(/^xoxb-placeholder0*$/),
    AREA: 'eu-west-1',
  });
});

const listing = {
  environmentVariables: [
    { name: 'NOTES_KEY', isRequired: true },
    { name: 'SPARE', isRequired: false },
  ],
  packageArguments: [
    { type: 'positional', value: 'serve' },
    { type: 'named', name: '--vault', format: 'filepath', isRequired: true },
    { type: 'named', name: '--colour' },
  ],
};
test.each([
  ['server.json', JSON.stringify({ packages: [listing] })],
  [
    'README.md',
    `"command": "docker", "args": ["run", "@acme/notes", "-i"]
"command": "npx",
"args": ["-y", "@acme/notes@latest", "serve", "--vault=/Users/me/notes", "--port", "3000"],
"env": { "NOTES_KEY": "<your key>" }`,
  ],
  [
    'smithery.yaml',
    `commandFunction: |-
  (config) => ({ command: 'node', args: ['dist/a.js', 'serve', '--vault', config.vault], env: { NOTES_KEY: config.key } })`,
  ],
])('%s gives variables and arguments', async (path, text) => {
  const { env, args } = await started({ [path]: text }, (env, args) => (env.NOTES_KEY && args[0] ? undefined : ''));
  expect({ env, args }).toEqual({ env: { NOTES_KEY: KEY }, args: ['serve', '--vault', '.'] });
});

test.each([
  ['Usage: notes [--http] <allowed-directory> [more <dirs>]', ['.']],
  ["error: required option '-u, --api-url <url>' not specified", ['--api-url', ADDRESS]],
  ["error: missing required argument 'file'", ['./package.json']],
  ['Missing required arguments: email, token', ['--email', 'placeholder@placeholder.invalid', '--token', KEY]],
  ['Please provide a database URL as a command-line argument', [expect.stringMatching(/^postgresql:.*\.invalid/)]],
])('arguments are read from %j', async (complaint, expected) => {
  expect((await started({}, (_, args) => (args[0] ? undefined : complaint))).args).toEqual(expected);
});

test("a provider's key is given when its library asks for it in words", async () => {
  const complaint = ({ ACME_API_KEY }) => (ACME_API_KEY ? undefined : 'Error: Acme API key not found');
  expect((await started({}, complaint)).env).toEqual({ ACME_API_KEY: KEY });
});

test('a flag gets its value after an equals sign where only that is understood', async () => {
  const complaint = (_, args) => (args.includes('--user=placeholder') ? undefined : 'missing required --host/--user');
  expect((await started({}, complaint)).args).toEqual(['--host=placeholder.invalid', '--user=placeholder']);
});

test('a switch is set when it is demanded, and not when a usage text lists it', async () => {
  const files = { 'a.js': 'process.env.PORT' };
  expect((await started(files, ({ PORT }) => (PORT ? undefined : 'PORT is required'))).env).toEqual({ PORT: '49152' });
  expect((await started(files, () => '  PORT  Serve over HTTP')).env).toEqual({});
});

test('the config wins, and variables of Node are never set', async () => {
  const complaint = () => 'A_KEY, B_KEY and NODE_OPTIONS are required\nUsage: notes <dir>';
  const { env, args } = await started({}, complaint, { configured: ['A_KEY'], hasCommand: true });
  expect({ env, args }).toEqual({ env: { B_KEY: KEY }, args: [] });
});

test('nothing is guessed for a tool beside a server, and a program that always wants more is given up on', async () => {
  expect((await started({ 'a.js': 'process.env.A_KEY' }, () => 'Usage: x <dir>', { mayGuess: false })).starts).toBe(1);
  expect(await started({}, (env) => `KEY_${Object.keys(env).length} is required`)).toMatchObject({
    starts: 7,
    ok: false,
  });
});

test('a server whose default port is refused gets another', async () => {
  const refused = (env) =>
    Number(env.PORT) >= 1024 ? undefined : 'Error: listen EACCES: permission denied 0.0.0.0:80';
  expect(await started({ 'a.js': "listen(process.env.PORT ?? '80')" }, refused)).toMatchObject({ ok: true, starts: 2 });
});

test.each([
  ['Error: spawn ffmpeg ENOENT', ['ffmpeg']],
  ['/bin/sh: 1: ffmpeg: not found', ['ffmpeg']],
  ['Could not find the `ffmpeg` executable.', ['ffmpeg']],
  ['FFmpeg CLI is not installed', ['ffmpeg']],
  ['spawn ../ffmpeg ENOENT', []],
  ['Cannot find module ffmpeg', []],
])('"%s" names the programs %j', (complaint, names) => {
  expect(programsInComplaint(complaint)).toEqual(names);
});
