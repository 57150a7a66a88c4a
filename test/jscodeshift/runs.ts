import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect } from 'vitest';
import { type Files, folder, snapshot } from '../migrate/folders.js';

export const manifest = (dependencies: object, rest = {}) =>
  `${JSON.stringify({ type: 'module', ...rest, dependencies }, null, 2)}\n`;

export const server = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
export const server = new McpServer({ name: 'é', version: '1' });
`;

export const mcpProject = {
  'package.json': manifest({ '@modelcontextprotocol/sdk': '^1.20.0' }),
  'src/server.ts': server,
};

export const a2aProject = {
  'package.json': manifest({ '@a2a-js/sdk': '^0.3.10' }),
  'src/ask.ts': `import { A2AClient } from '@a2a-js/sdk/client';
export async function ask(url: string, text: string) {
  const client = await A2AClient.fromCardUrl(url);
  await client.sendMessage({
    message: { kind: 'message', messageId: '1', role: 'user', parts: [{ kind: 'text', text }] },
  });
}
`,
};

interface Setting {
  cwd: string;
  input?: string;
  env?: Record<string, string>;
}

/** The two real commands, from a clone or an installed package, with a temporary folder of their own. */
export function commands(dist = resolve('dist')) {
  const bin = resolve('node_modules/.bin/jscodeshift');
  const tmp = folder();
  const node = (args: string[], { env, ...setting }: Setting) =>
    spawnSync(process.execPath, args, {
      ...setting,
      env: { ...process.env, TMPDIR: tmp, BABEL_CACHE_PATH: `${tmp}/babel.json`, NO_COLOR: '1', ...env },
      encoding: 'utf8',
      timeout: 240_000,
    });
  const preload = ['--require', resolve('test/jscodeshift/fixtures/workers.cjs')];
  return {
    tmp,
    node,
    jscodeshift(id: string, args: string[], setting: Setting) {
      const flags = ['-t', `${dist}/jscodeshift/${id}.cjs`, '--parser', 'ts', '--extensions', 'ts', '--fail-on-error'];
      const cpus = args.includes('--cpus') ? [] : ['--cpus', '1'];
      return node([...preload, bin, ...flags, ...cpus, ...args], setting);
    },
    /** What `sdkshift migrate` makes of these files. */
    migrated(id: string, files: Files) {
      const cwd = folder(files);
      const flags = ['--only', id, '--no-lockfile', '--no-verify', '--json'];
      const { status, stdout } = node([`${dist}/cli.js`, 'migrate', ...flags], { cwd });
      expect(status).toBe(0);
      return { files: snapshot(cwd), followUps: JSON.parse(stdout).followUps };
    },
  };
}

/** Runs the command that the transform printed for the rest. */
export function applyRest(stdout: string) {
  const command = /^ +(git -C .*)$/m.exec(stdout)?.[1] ?? 'false';
  expect(spawnSync('sh', ['-c', command], { encoding: 'utf8' })).toMatchObject({ status: 0, stderr: '' });
}

export const times = (text: string, part: string) => text.split(part).length - 1;
