import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

/** Only what a run on this calls is compiled. All of a script would take nearly as long to load as to compile. */
const SAMPLE = {
  '.github/sdkshift.yml': 'labels: [dependencies]\nignorePaths:\n  - examples/\n',
  'package.json': '{ "dependencies": { "@modelcontextprotocol/sdk": "^1.20.0", "zod": "^3.25.0" } }\n',
  'package-lock.json': '{ "packages": { "": {}, "node_modules/zod": { "version": "3.25.76" } } }\n',
  'tsconfig.json': '{ "compilerOptions": { "strict": true } }\n',
  'src/notes.ts': `export interface Note { readonly text?: string; tags: string[] }
export class Notes<Key> {
  private readonly all = new Map<Key, Note>();
  async read(key: Key): Promise<string> {
    try {
      for (const [each, { text }] of this.all) if (each === key) return \`\${text ?? ''}\`;
    } catch (error) {
      throw new Error((error as Error).message);
    }
    return [...this.all.values()].map((note) => note.tags[0]).join();
  }
}
`,
  'src/server.ts': `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode, ListPromptsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { Notes } from './notes.js';

const server = new McpServer({ name: 'notes', version: '1' });
server.tool('read', 'Reads', { id: z.string().uuid().describe('Which') }, async ({ id }, extra) => {
  if (extra.signal.aborted) throw new McpError(ErrorCode.InternalError, 'Cancelled');
  return { content: [{ type: 'text', text: await new Notes<string>().read(id) }] };
});
server.server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: [] }));
await server.connect(new StdioServerTransport());
`,
};

/** Runs the launcher, and saves the script that it loaded last. The flag that a migration raises is set back first. */
const RUN_AND_SAVE = `
import(process.argv[1]).then(({ loaded }) => process.on('exit', () => {
  const [file, script] = [...loaded].at(-1);
  if (process.version.startsWith('v20.')) v8.setFlagsFromString('--interrupt-budget=67584');
  fs.writeFileSync(file, script.createCachedData());
}));
// Commander would take the arguments for those of an evaluation.
process.execArgv = [];`;

/** Each command runs in a process of its own, as compiled code holds only under the V8 flags that it was made with. */
export function precompile(launcher: string, commands: readonly string[]): void {
  const cwd = mkdtempSync(join(tmpdir(), 'sdkshift-build-'));
  try {
    for (const [path, text] of Object.entries(SAMPLE)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    for (const command of commands) {
      const args = ['-e', RUN_AND_SAVE, pathToFileURL(resolve(launcher)).href, ...command.split(' ')];
      execFileSync(process.execPath, args, { cwd, env: { PATH: process.env.PATH } });
    }
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
