import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';

/** A server on the real v1 SDK, with the slow checks off. */
export function v1Server(config = '', name = 'demo') {
  return {
    'package.json': `${JSON.stringify({ type: 'module', dependencies: { '@modelcontextprotocol/sdk': '^1.20.0' } }, null, 2)}\n`,
    'server.js': [
      "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';",
      `export const server = new McpServer({ name: '${name}', version: '1.0.0' });\n`,
    ].join('\n'),
    '.github/sdkshift.yml': `lockfile: false\nverify: false\n${config}`,
  };
}

/** Starts the built binary with only `env` and the PATH. */
export function sdkshift(args: string[], env: Record<string, string | undefined>) {
  const child = spawn(process.execPath, [resolve('dist/cli.js'), ...args], { env: { PATH: process.env.PATH, ...env } });
  let stdout = '';
  child.stdout.on('data', (chunk) => {
    stdout += chunk;
  });
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]).then(([[code], stderr]) => ({
    code,
    stdout,
    stderr,
  }));
  /** The port of `serve`, once it listens. */
  const port = () => Number(/"port":(\d+)/.exec(stdout)?.[1]) || undefined;
  return { child, ended, port };
}
