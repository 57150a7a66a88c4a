import { posix } from 'node:path';
import { appendItems } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { is, keyOf } from '../../kit/syntax.js';
import { adaptersOf } from '../zod/adapter.js';

const CONFIG = /(^|\/)jest\.config\.[cm]?[jt]s$/;

export const jestMapper = defineRule({
  id: 'mcp-v2/jest-mapper',
  title: 'Jest is told where an added file is',
  why: 'A `moduleNameMapper` that maps `.js` imports to TypeScript one file at a time needs a line for the zod adapter.',
  before: "'^(.+)/utils\\\\.js$': '$1/utils.ts',",
  after: "'^(.+)/utils\\\\.js$': '$1/utils.ts',\n'^(.+)/from-zod3\\\\.js$': '$1/from-zod3.ts',",
  runOnProject(project) {
    for (const { path } of adaptersOf(project).filter((adapter) => adapter.path.endsWith('.ts'))) {
      const stem = posix.basename(path, '.ts');
      const configs = project.tree.paths.filter(
        (other) => CONFIG.test(other) && path.startsWith(other.replace(CONFIG, '$1')),
      );
      for (const config of configs.flatMap((other) => project.file(other) ?? [])) {
        const mapper = config.find('ObjectProperty').find((property) => keyOf(property) === 'moduleNameMapper')?.value;
        if (!is(mapper, 'ObjectExpression')) continue;
        const patterns = mapper.properties
          .map((property) => keyOf(property) ?? '')
          .filter((key) => key.endsWith('\\.js$'));
        if (patterns.length > 0 && patterns.every((key) => /\w\\\.js\$$/.test(key)))
          appendItems(mapper, `${config.quote(`^(.+)/${stem}\\.js$`)}: ${config.quote(`$1/${stem}.ts`)}`);
      }
    }
  },
});
