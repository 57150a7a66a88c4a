import { rm, writeFile } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import manifest from '#package.json' with { type: 'json' };
import { configJsonSchema } from '../src/config/schema.js';
import { migrations } from '../transforms/index.js';
import { ruleFilesIn } from '../transforms/kit/rule-folder.js';

// Node takes longer to find many small files than `scan` takes to run. So `dist/cli.js` is one file that holds the
// flags of every command and all of a folder's scan. Whatever it loads with `import()` is built apart, in chunks.

/** The libraries on the way of a scan. The others load from `node_modules`. */
const INLINED = ['commander', 'ignore', 'picocolors', 'semver', 'yaml', 'zod'];
const IN_CLI = resolve('src/commands/scan/action.js');
/** Both builds must mean the same classes by its errors. */
const SHARED = resolve('src/user-error.js');

/** From source a `rules/index.ts` lists its folder when it is loaded. A bundle has no folder to list. */
const listRules: Plugin = {
  name: 'list-rules',
  setup({ onLoad }) {
    onLoad({ filter: /transforms.[\w-]+.rules.index\.ts$/ }, ({ path }) => {
      const files = ruleFilesIn(dirname(path));
      const imports = files.map((file, index) => `import * as rule${index} from './${file}';`);
      const modules = files.map((_, index) => `rule${index}`);
      return { contents: `${imports.join('')} export const rules = [${modules}].flatMap(Object.values);` };
    });
  },
};

const options: BuildOptions = {
  plugins: [listRules],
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
  'jscodeshift-analysis': 'src/jscodeshift/analyse.ts',
  'migrate-worker': 'src/migrate/worker.ts',
  sweeper: 'src/sandbox/sweeper.ts',
  'type-checker': 'src/migrate/compiler-worker.ts',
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
await writeFile('dist/sdkshift.schema.json', `${JSON.stringify(configJsonSchema(migrations), null, 2)}\n`);

// The only files of ours that run beside a repository's code, so they share no chunk with the rest.
await build({
  entryPoints: {
    'a2a-preload': 'transforms/a2a-v1/calls/preload.ts',
    beacon: 'src/sandbox/program/beacon.ts',
    'mcp-host': 'transforms/mcp/wire/host.ts',
    'mcp-preload': 'transforms/mcp/calls/preload/main.ts',
    supervisor: 'src/sandbox/program/supervisor.ts',
  },
  outdir: 'dist',
  outExtension: { '.js': '.mjs' },
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
});

// jscodeshift loads a transform with `require`, through Babel, so each is one small CommonJS file.
for (const { id } of migrations.filter(({ ecosystem }) => ecosystem === 'npm')) {
  const contents = `import { transformFor } from './transform.js'; export default transformFor('${id}');`;
  await build({
    stdin: { contents, resolveDir: 'src/jscodeshift' },
    outfile: `dist/jscodeshift/${id}.cjs`,
    define: { 'import.meta.url': '__filename' },
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    logLevel: 'warning',
  });
}
