import { mkdir, writeFile } from 'node:fs/promises';
import { rulesOf } from '../src/migrate/rules.js';
import { selectMigrations } from '../src/migrate/select.js';
import { rulePage } from '../src/report/rules.js';
import { migrations } from '../transforms/index.js';

// `npm run docs -- mcp-v2` writes one page.
const asked = process.argv.slice(2);
await mkdir('docs/rules', { recursive: true });
for (const migration of asked.length > 0 ? selectMigrations(asked) : migrations) {
  await writeFile(`docs/rules/${migration.id}.md`, rulePage(migration, rulesOf(migration, await migration.load())));
}
