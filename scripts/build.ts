import { rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { configJsonSchema } from '../src/bot/config/schema.js';

await rm('dist', { recursive: true, force: true });

// Splitting keeps each `import()` a separate file, so a command loads only what it runs.
await build({
  entryPoints: { cli: 'src/cli.ts', 'migrate-worker': 'src/migrate/worker.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
});

await writeFile('dist/sdkshift.schema.json', `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
