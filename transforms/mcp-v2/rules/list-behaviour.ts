import { readsOf } from '../../kit/js/analysis/bindings.js';
import { defineRule } from '../../kit/js/rule.js';
import { closest, type Node } from '../../kit/js/syntax/nodes.js';
import { requestsIn } from '../errors/caught.js';
import { v1 } from '../sdk.js';

const LIST = /^Client#\.list(Tools|Prompts|Resources|ResourceTemplates)(\(\))?$/;
const LOOPS = ['WhileStatement', 'DoWhileStatement', 'ForStatement'] as const;

const isList = (node: Node): boolean => v1.mayBe(node, LIST);

export const listBehaviour = defineRule({
  id: 'mcp-v2/list-behaviour',
  title: 'List methods fetch every page',
  why: 'With no cursor, `listTools()` and its siblings gather all pages, up to `listMaxPages`. If the server lacks the capability they return an empty list, unless `enforceStrictCapabilities` is set. A loop that follows `nextCursor` still works.',
  before: 'const { tools, nextCursor } = await client.listTools();',
  after: "const { tools, nextCursor } = await client.request({ method: 'tools/list' });",
  once: true,
  run(file, context) {
    for (const { node, owner } of readsOf(file, 'nextCursor')) {
      if (!isList(owner) || closest(node, ...LOOPS)) continue;
      context.report(
        node,
        'info',
        'With no cursor this list now holds every page, so it has no `nextCursor`. For one page at a time use `client.request()`.',
      );
    }
    for (const { block, handler } of file.find('TryStatement')) {
      if (!handler || !/MethodNotFound|-32601|support/i.test(file.textOf(handler))) continue;
      const requests = requestsIn(block);
      if (requests.length === 0 || !requests.every(({ callee }) => isList(callee))) continue;
      context.report(
        handler,
        'info',
        'A server without this capability now gives an empty list, not an error. To tell the two apart, read `getServerCapabilities()`.',
      );
    }
  },
});
