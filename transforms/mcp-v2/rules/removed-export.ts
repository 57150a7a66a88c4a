import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { entriesIn } from '../../kit/js/rewrite/imports/statements.js';
import { defineRule } from '../../kit/js/rule.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { removedNamesIn } from '../imports/v1-names.js';
import { removedAppNames } from '../packages/ext-apps.js';

const ADVICE: readonly (readonly [module: RegExp, advice: string])[] = [
  [/^examples/, 'v2 ships no examples. Write your own, against the same interface.'],
  [/^server\/zod-/, "Use your schema library's own functions, such as `z.toJSONSchema()` and `safeParse()`."],
  [/./, 'Replace it with code of your own.'],
];

export const removedExport = defineRule({
  id: 'mcp-v2/removed-export',
  title: 'An export that v2 does not have',
  why: 'Some helpers and all the examples are gone. The import is left on v1, which stays installed until it is replaced.',
  before:
    "import { DemoInMemoryClientsStore } from '@modelcontextprotocol/sdk/examples/server/demoInMemoryOAuthProvider.js';",
  after: "import { DemoInMemoryClientsStore } from './clients-store.js';",
  runOnProject(project, context) {
    const message =
      "ext-apps 2.x has no `ProtocolWithEvents`, so this code stays on ext-apps 1.x and SDK v1. Use `App`, `AppBridge` or the SDK's `Protocol`, then run the migration again.";
    for (const node of removedAppNames(project)) context.report(node, 'blocker', message);
  },
  run(file, context) {
    for (const { module, name, node } of removedNamesIn(file)) {
      const entry = entriesIn(file).find((candidate) => candidate.node === node);
      if (entry?.id && referencesTo(entry.id).length === 0) importsOf(file).drop(context, entry);
      else if (!entry || importsOf(file).isStillUsed(entry)) {
        const advice = ADVICE.find(([pattern]) => pattern.test(module))?.[1];
        context.report(node, 'blocker', `v2 has no \`${name}\`, so it is still imported from v1. ${advice}`);
      }
    }
  },
});
