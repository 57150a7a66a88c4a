import { importsOf } from '../../kit/imports/editor.js';
import { statementsOf } from '../../kit/imports/statements.js';
import { defineRule } from '../../kit/rule.js';
import { referencesTo } from '../../kit/scope.js';
import { removedNamesIn } from '../removed-names.js';

const ADVICE: readonly (readonly [module: RegExp, advice: string])[] = [
  [/^examples/, 'v2 ships no examples. Write your own, against the same interface.'],
  [/^server\/zod-/, "Use your schema library's own functions, such as `z.toJSONSchema()` and `safeParse()`."],
  [/./, 'Replace it with code of your own.'],
];

export const removedExport = defineRule({
  id: 'mcp-v2/removed-export',
  title: 'An export that v2 does not have',
  why: 'Some helpers and all the examples are gone. The import is left on v1, which stays installed until it is replaced.',
  before: "import { InMemoryEventStore } from '@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js';",
  after: "import { InMemoryEventStore } from './event-store.js';",
  run(file) {
    const entries = statementsOf(file).flatMap((statement) => statement.entries);
    for (const { module, name, node } of removedNamesIn(file)) {
      const entry = entries.find((candidate) => candidate.node === node);
      if (entry?.id && referencesTo(entry.id).length === 0) importsOf(file).drop(entry);
      else if (!entry || importsOf(file).isStillUsed(entry)) {
        const advice = ADVICE.find(([pattern]) => pattern.test(module))?.[1];
        file.followUp(node, 'blocker', `v2 has no \`${name}\`, so it is still imported from v1. ${advice}`);
      }
    }
  },
});
