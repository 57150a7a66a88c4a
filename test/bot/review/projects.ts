import { manifest, single } from '../support/world.js';

export const onV2 = { 'package.json': manifest({ '@modelcontextprotocol/server': '^2.6.0', zod: '^4.2.0' }) };
export const onV1 = { 'package.json': manifest({ '@modelcontextprotocol/sdk': '^1.25.0', zod: '^4.2.0' }) };

export const oldImport = "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';";
export const newImport = "import { McpServer } from '@modelcontextprotocol/server';";
export const makeServer = "export const server = new McpServer({ name: 'app', version: '1.0.0' });";
export const oldFile = `${oldImport}\n\n${makeServer}\n`;

export const filler = (length) => Array.from({ length }, (_, index) => `export const n${index} = ${index};\n`).join('');

/** A repository with a person's open pull request from the branch `topic`. */
export async function proposed(base, files, settings?) {
  const made = await single(base, settings);
  made.repo.push({ branch: 'topic', files });
  return { ...made, ...made.repo.openPull({ head: 'topic' }).pull };
}
