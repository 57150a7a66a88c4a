import { migrateOptions, resolveConfig } from '../../src/config/config.js';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { recheckFollowUps } from '../../src/migrate/review/recheck.js';
import { migrations } from '../../transforms/index.js';
import { packageJson } from './demo-migration.js';
import { folder } from './folders.js';

export const offline = {
  ...migrateOptions(resolveConfig([], migrations)),
  only: ['mcp-v2'],
  lockfile: false,
  verify: false,
};
export const manifest = { 'package.json': packageJson({ '@modelcontextprotocol/sdk': '^1.25.0' }) };

/** Migrates `source`, lets a person edit the result, and looks again. */
export async function afterEdit(files, edit, options = offline, recheck = recheckFollowUps) {
  const baseDir = folder(files);
  const { changes } = await prepareMigration(baseDir, offline);
  const ours = { ...files, ...Object.fromEntries(changes.map(({ path, after }) => [path, after])) };
  return recheck({ baseDir, headDir: folder({ ...ours, 'a.ts': edit(ours['a.ts']) }) }, options);
}
