import { writeFileSync } from 'node:fs';
import { methods, routes } from './tables.js';

for (const [name, table] of Object.entries({ routes, methods })) {
  writeFileSync(`transforms/mcp-v2/tables/${name}.json`, `${JSON.stringify(table(), null, 2)}\n`);
}
