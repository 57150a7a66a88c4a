import { entriesIn } from '../../kit/js/rewrite/imports/statements.js';
import { defineRule } from '../../kit/js/rule.js';
import { is, keyOf, keysOf, type Node, parentOf, stringOf, userOf, valueAt } from '../../kit/js/syntax/nodes.js';
import { isTestFile } from '../../kit/migration.js';
import { V1_SPECIFIER } from '../../mcp/targets.js';
import { serversOf } from '../compat/peers.js';
import { hasBehaviour } from '../releases.js';

const COMMON = ['type', 'annotations', '_meta'];
const KEYS = new Map([
  ['text', ['text']],
  ['image', ['data', 'mimeType']],
  ['audio', ['data', 'mimeType']],
]);

export const contentKeys = defineRule({
  id: 'mcp-v2/content-keys',
  title: 'A key of your own in a content block is no longer sent',
  why: 'Before 1.24 a server sent a block as the tool made it. v2 sends only the keys that the protocol names, whatever the types say. `_meta` is the place for your own.',
  before: "{ type: 'text', text: output, stream: 'stderr' }",
  after: "{ type: 'text', text: output, _meta: { stream: 'stderr' } }",
  run(file, context) {
    if (isTestFile(file.path) || hasBehaviour(file.program, 'validatedResults')) return;
    const namesBlocks = entriesIn(file, V1_SPECIFIER).some(({ imported }) =>
      /^(Text|Image|Audio)Content$/.test(imported),
    );
    for (const block of file.find('ObjectExpression')) {
      const own = KEYS.get(stringOf(valueAt(block, 'type')) ?? '');
      if (!own?.every((key) => keysOf(block).includes(key)) || !(namesBlocks || isInResult(block))) continue;
      const extra = block.properties.find((item) => ![undefined, ...COMMON, ...own].includes(keyOf(item)));
      if (!extra || serversOf(file.project).length === 0) continue;
      const message = `v2 drops \`${keyOf(extra)}\` from this block before it is sent, and no change of types keeps it. Remove it if no caller reads it. Otherwise move it into \`_meta\`, and have those callers read it there.`;
      context.report(extra, 'blocker', message);
    }
  },
});

/** A message to a model has `content` too, and a `role` beside it. */
function isInResult(block: Node): boolean {
  const list = userOf(block);
  const property = is(list, 'ArrayExpression') ? userOf(list) : undefined;
  return property !== undefined && keyOf(property) === 'content' && !keysOf(parentOf(property)).includes('role');
}
