import { addModule } from '../../kit/js/project/add-module.js';
import { entriesIn } from '../../kit/js/rewrite/imports/statements.js';
import { readTemplate } from '../../kit/js/rewrite/templates.js';
import { defineRule } from '../../kit/js/rule.js';
import { is, parentOf } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';

const EXAMPLE = /^@modelcontextprotocol\/sdk\/examples\/shared\/inMemoryEventStore/;
const NAME = 'MemoryEventStore';

export const eventStore = defineRule({
  id: 'mcp-v2/event-store',
  title: "The example event store becomes the repository's own",
  why: 'v1 shipped `InMemoryEventStore` among its examples, and v2 ships none. A small module with the same two methods takes its place.',
  before: 'const eventStore = new InMemoryEventStore();',
  after: 'const eventStore = new MemoryEventStore();',
  runOnProject(project, context) {
    const uses = project.moving
      .flatMap((file) => entriesIn(file, EXAMPLE))
      .flatMap(({ id, imported }) => (id && imported === 'InMemoryEventStore' ? referencesTo(id) : []))
      .filter((use) => is(parentOf(use), 'NewExpression', 'TSTypeReference'));
    if (uses.length === 0) return;
    const wanted = uses.map((use) => ({ file: fileOf(use), name: NAME }));
    const nameIn = addModule('memory-event-store', readTemplate('mcp-v2', 'event-store'), wanted);
    for (const use of uses) context.edit(use, nameIn(fileOf(use), NAME));
  },
});
