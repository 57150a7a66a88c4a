import { isBuiltin } from 'node:module';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { bundleLateRequires, listRules } from '../../scripts/bundle/plugins.js';
import { packageNameOf } from '../../transforms/kit/js/project/resolve.js';

/** These are copied into the build, not imported. */
const WEBASSEMBLY_ONLY = ['tree-sitter-php'];

test('`actionBuildDependencies` names the development packages that the Action and its build import', async () => {
  const { metafile } = await build({
    entryPoints: ['scripts/build.ts', 'src/commands/github-action/main.ts', 'src/migrate/*worker.ts'],
    bundle: true,
    format: 'esm',
    platform: 'node',
    external: [...Object.keys(manifest.dependencies), ...Object.keys(manifest.devDependencies)],
    plugins: [listRules, bundleLateRequires],
    outdir: 'unused',
    write: false,
    metafile: true,
  });
  const imported = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  const packages = new Set(imported.filter((path) => !isBuiltin(path)).map(packageNameOf));
  const needed = [...packages, ...WEBASSEMBLY_ONLY].filter((name) => !(name in manifest.dependencies));
  expect(manifest.actionBuildDependencies).toEqual(needed.sort());
});
