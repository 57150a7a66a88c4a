import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Plugin } from 'esbuild';
import { ruleFilesIn } from '../../transforms/kit/rule-folder.js';

/** From source a `rules/index.ts` lists its folder when it is loaded. A bundle has no folder to list. */
export const listRules: Plugin = {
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

/** esbuild does not see through `createRequire`. It bundles a plain `require`, and still runs it on first use. */
export const bundleLateRequires: Plugin = {
  name: 'bundle-late-requires',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replaceAll('createRequire(import.meta.url)(', 'require('),
      loader: 'ts',
    }));
  },
};

/**
 * TypeScript stays in `node_modules`, beside its libraries' declarations. It is required, since Node would search all
 * nine megabytes for exports before an import.
 */
export const requireTypeScript: Plugin = {
  name: 'require-typescript',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^typescript$/ }, ({ kind, path }) =>
      kind === 'require-call' ? { path, external: true } : { path, namespace: 'required' },
    );
    onLoad({ filter: /./, namespace: 'required' }, () => ({ contents: "export default require('typescript');" }));
  },
};
