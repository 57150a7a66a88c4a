// Bundles sdkshift with its libraries into `dist/`. With `--action`, only what the GitHub Action runs.
import { copyFile, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, relative, resolve } from 'node:path';
import { type BuildOptions, build, type ImportKind, type Metafile, type Plugin } from 'esbuild';
import { configJsonSchema } from '../src/config/schema.js';
import { migrations } from '../transforms/index.js';
import { licencesOf } from './bundle/licences.js';
import { bundleLateRequires, listRules, requireTypeScript } from './bundle/plugins.js';
import { precompile } from './bundle/precompile.js';

// Node takes longer to find many small files than `scan` takes to run. So one precompiled script holds the flags of
// every command and all of a folder's scan, and another all of `migrate`. Whatever else the first loads with `import()`
// is built apart, in chunks.

const IN_CLI = ['src/commands/scan/action.js', 'src/config/parse.js'].map((path) => resolve(path));
const MIGRATE = 'src/commands/migrate/action.ts';
/** Its parser imports Node's own modules with `import()`, which takes a module. */
const PHP = resolve('transforms/mcp-php-v2/transform.js');
/** All builds must mean the same classes by its errors. */
const SHARED = resolve('src/user-error.js');
const WEBASSEMBLY = ['web-tree-sitter/web-tree-sitter.wasm', 'tree-sitter-php/tree-sitter-php.wasm'];

const forAction = process.argv.includes('--action');
const bundled: string[] = [];

async function bundle({ plugins = [], ...options }: BuildOptions): Promise<Metafile> {
  const { metafile } = await build({
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // Its main file is UMD, whose `require` calls no bundler can follow.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    plugins: [...plugins, listRules, bundleLateRequires, requireTypeScript],
    logLevel: 'warning',
    ...options,
    metafile: true,
  });
  bundled.push(...Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs)));
  return metafile;
}

const modules: BuildOptions = {
  outdir: 'dist',
  // Bundled CommonJS calls `require` for Node's own modules.
  banner: {
    js: "import { createRequire as $createRequire } from 'node:module';\nconst require = $createRequire(import.meta.url);",
  },
};

const parts: Record<string, string> = {
  'github-action': 'src/commands/github-action/main.ts',
  'jscodeshift-analysis': 'src/jscodeshift/analyse.ts',
  'migrate-worker': 'src/migrate/worker.ts',
  sweeper: 'src/sandbox/sweeper.ts',
  'type-checker': 'src/migrate/compiler-worker.ts',
};

const nameOf = (path: string): string =>
  relative('.', path)
    .replace(/\.[jt]s$/, '')
    .replace(/\W/g, '-');

function leaveOut(isPart: (target: string, kind: ImportKind) => boolean): Plugin {
  return {
    name: 'leave-out-parts',
    setup({ onResolve }) {
      onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
        const target = resolve(resolveDir, path);
        if (target !== SHARED && !isPart(target, kind)) return undefined;
        if (![SHARED, MIGRATE].map(nameOf).includes(nameOf(target)))
          parts[nameOf(target)] = target.replace(/\.js$/, '.ts');
        return { path: `./${nameOf(target)}.js`, external: true };
      });
    },
  };
}

const leaveOutShared = leaveOut(() => false);

/** esbuild leaves other characters in comments and patterns, and a single one doubles the size of a text in memory. */
const inAscii = (code: string): string =>
  code.replace(/(?<!\\)[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** A script for the launcher. It cannot `import()`, so it is handed a function that does. */
async function bundleScript(entry: string, options: BuildOptions): Promise<void> {
  const outfile = `dist/${nameOf(entry)}.script`;
  const { outputs } = await bundle({
    ...options,
    entryPoints: [entry],
    outfile,
    format: 'cjs',
    define: { 'import.meta.url': '$url' },
  });
  const stray = outputs[outfile]?.imports.find(({ kind, path }) => kind === 'dynamic-import' && !path.startsWith('./'));
  if (stray) throw new Error(`${outfile} cannot import('${stray.path}'). Leave out the module that does.`);
  const code = (await readFile(outfile, 'utf8')).replace(/\bimport\("\.\/([\w-]+)\.js"\)/g, (call, name) =>
    name in parts || name === nameOf(MIGRATE) ? `$importPart("${name}")` : call,
  );
  await writeFile(outfile, `(function (module, require, $url, $importPart) {"use strict";${inAscii(code)}\n})`);
}

await rm('dist', { recursive: true, force: true });
if (!forAction) {
  const isLoadedLater = (target: string, kind: ImportKind): boolean =>
    kind === 'dynamic-import' && !IN_CLI.includes(target);
  await bundleScript('src/cli.ts', { plugins: [leaveOut(isLoadedLater)] });
  await bundleScript(MIGRATE, { plugins: [leaveOut((target) => target === PHP)] });
  await bundle({ entryPoints: { cli: 'scripts/bundle/launcher.ts' }, outdir: 'dist', plugins: [leaveOutShared] });
}
await bundle({ ...modules, entryPoints: parts, splitting: true, plugins: [leaveOutShared] });
await bundle({ entryPoints: { [nameOf(SHARED)]: SHARED.replace(/js$/, 'ts') }, outdir: 'dist' });

// The only files of ours that run beside a repository's code, so they share no chunk with the rest.
await bundle({
  entryPoints: {
    'a2a-preload': 'transforms/a2a-v1/calls/preload.ts',
    beacon: 'src/sandbox/program/beacon.ts',
    'mcp-host': 'transforms/mcp/wire/host.ts',
    'mcp-preload': 'transforms/mcp/calls/preload/main.ts',
    supervisor: 'src/sandbox/program/supervisor.ts',
  },
  outdir: 'dist',
  outExtension: { '.js': '.mjs' },
});

// jscodeshift loads a transform with `require`, through Babel, so each is one small CommonJS file.
for (const { id } of migrations.filter(({ ecosystem }) => ecosystem === 'npm' && !forAction)) {
  const contents = `import { transformFor } from './transform.js'; export default transformFor('${id}');`;
  await bundle({
    stdin: { contents, resolveDir: 'src/jscodeshift' },
    outfile: `dist/jscodeshift/${id}.cjs`,
    define: { 'import.meta.url': '__filename' },
    format: 'cjs',
  });
}

for (const file of WEBASSEMBLY) {
  await copyFile(createRequire(import.meta.url).resolve(file), `dist/${basename(file)}`);
  bundled.push(`node_modules/${file}`);
}
await writeFile('dist/licences.txt', licencesOf(bundled));
await writeFile('dist/sdkshift.schema.json', `${JSON.stringify(configJsonSchema(migrations), null, 2)}\n`);
if (!forAction) precompile('dist/cli.js', ['scan', 'migrate --no-lockfile --no-verify --allow-dirty']);
