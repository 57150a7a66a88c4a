import { posix } from 'node:path';
import { appendItems } from '../../kit/js/rewrite/lists.js';
import { defineRule } from '../../kit/js/rule.js';
import { is, keysOf } from '../../kit/js/syntax/nodes.js';
import { propertiesNamed } from '../../kit/js/syntax/source-file.js';

const CONFIG = /(^|\/)jest\.config\.[cm]?[jt]s$/;

export const jestMapper = defineRule({
  id: 'mcp-v2/jest-mapper',
  title: 'Jest is told where an added file is',
  why: 'A `moduleNameMapper` that maps `.js` imports to TypeScript one file at a time needs a line for each module that the migration adds.',
  before: "'^(.+)/utils\\\\.js$': '$1/utils.ts',",
  after: "'^(.+)/utils\\\\.js$': '$1/utils.ts',\n'^(.+)/from-zod3\\\\.js$': '$1/from-zod3.ts',",
  runOnProject(project, context) {
    for (const path of [...project.added.keys()].filter((added) => added.endsWith('.ts'))) {
      const stem = posix.basename(path, '.ts');
      const configs = project.tree.paths.filter(
        (other) => CONFIG.test(other) && path.startsWith(other.replace(CONFIG, '$1')),
      );
      for (const config of configs.flatMap((other) => project.file(other) ?? [])) {
        const mapper = propertiesNamed(config, 'moduleNameMapper')[0]?.value;
        if (!is(mapper, 'ObjectExpression')) continue;
        const patterns = keysOf(mapper).filter((key) => key.endsWith('\\.js$'));
        if (patterns.length > 0 && patterns.every((key) => /\w\\\.js\$$/.test(key)))
          appendItems(context, mapper, `${config.quote(`^(.+)/${stem}\\.js$`)}: ${config.quote(`$1/${stem}.ts`)}`);
      }
    }
  },
});
