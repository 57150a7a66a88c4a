import type { Migration } from '../../../../transforms/kit/migration.js';
import { mcpV2 } from '../../../../transforms/mcp-v2/index.js';
import { manifest as onZod4 } from '../manifest.js';

/** The package.json of fixtures that bring none. */
export const manifest = { ...onZod4, dependencies: { ...onZod4.dependencies, zod: '^3.25.76' } };

/** The migration as `zod: upgrade` runs it. */
export const upgrading: Migration = {
  ...mcpV2,
  async load() {
    const transform = await mcpV2.load();
    return { ...transform, migrate: (input) => transform.migrate({ ...input, settings: { zod: 'upgrade' } }) };
  },
};
