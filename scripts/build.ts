import { rm, writeFile } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import manifest from '#package.json' with { type: 'json' };
import { configJsonSchema } from '../src/bot/config/schema.js';

// Node takes longer to find many small files than `scan` takes to run. So `dist/cli.js` is one file that holds the
// flags of every command and all of a folder's scan. Whatever it loads with `import()` is built apart, in chunks.

/** The libraries on the way of a scan. The others load from `node_modules`. */
const INLINED = ['commander', 'ignore', 'picocolors', 'semver', 'yaml', 'zod'];
const IN_CLI = resolve('src/commands/scan/action.js');
/** Both builds must mean the same classes by its errors. */
const SHARED = resolve('src/user-error.js');

const options: BuildOptions = {
  outdir: 'dist',
  bundle: true,
  external: Object.keys(manifest.dependencies).filter((name) => !INLINED.includes(name)),
  // Inlined CommonJS calls `require` for Node's own modules.
  banner: {
    js: "import { createRequire as $createRequire } from 'node:module';\nconst require = $createRequire(import.meta.url);",
  },
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
};

const parts: Record<string, string> = {
  'github-action': 'src/commands/github-action/main.ts',
  'migrate-worker': 'src/migrate/worker.ts',
  'type-checker': 'src/verify/types/worker.ts',
};

const leaveOutParts: Plugin = {
  name: 'leave-out-parts',
  setup({ onResolve }) {
    onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      const target = resolve(resolveDir, path);
      if (target !== SHARED && (kind !== 'dynamic-import' || target === IN_CLI)) return undefined;
      const name = relative('.', target).replace(/\.js$/, '').replace(/\W/g, '-');
      parts[name] = target.replace(/\.js$/, '.ts');
      return { path: `./${name}.js`, external: true };
    });
  },
};

await rm('dist', { recursive: true, force: true });
await build({ ...options, entryPoints: { cli: 'src/cli.ts' }, plugins: [leaveOutParts] });
await build({ ...options, entryPoints: parts, splitting: true });
await writeFile('dist/sdkshift.schema.json', `${JSON.stringify(configJsonSchema(), null, 2)}\n`);

// The only file of ours in the sandbox, so it shares no chunk with the rest.
await build({
  entryPoints: ['src/sandbox/program/supervisor.ts'],
  outfile: 'dist/supervisor.mjs',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
});
