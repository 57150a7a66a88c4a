import { a2aV1 } from './a2a-v1/index.js';
import type { Migration } from './kit/migration.js';
import { mcp2026 } from './mcp-2026/index.js';
import { mcpPhpV2 } from './mcp-php-v2/index.js';
import { mcpV2 } from './mcp-v2/index.js';

/** In the order in which they run: a later one sees what the earlier ones wrote. */
export const migrations: readonly Migration[] = [mcpV2, a2aV1, mcpPhpV2, mcp2026];
