import { defineRule } from '../../kit/js/rule.js';
import { is, isWritten, keyOf, type Node } from '../../kit/js/syntax/nodes.js';
import { entryPlansOf } from '../entries/plans.js';
import { isServer } from '../sdk.js';
import { runBy } from '../syntax/reach.js';

const setsOnClose = (node: Node): boolean =>
  is(node, 'MemberExpression') && keyOf(node) === 'onclose' && isWritten(node) && isServer(node.object);

export const serverLifetime = defineRule({
  id: 'mcp-2026/server-lifetime',
  title: 'A server no longer lives as long as its process or session',
  why: 'On HTTP a 2026 server is closed after each request. On stdio, a client that probes and then falls back gets a second server, and the first is closed. Timers outlive it, and `onclose` runs while the process goes on serving.',
  before: 'server.server.onclose = () => process.exit(0);',
  after: "process.stdin.on('close', () => process.exit(0));",
  runOnProject(project, context) {
    const { stdio, forks, replacements } = entryPlansOf(project);
    for (const { factory } of stdio) {
      const { timer } = factory.effects ?? {};
      if (timer)
        context.report(
          timer,
          'check',
          'A client that probes and falls back gets a second server, and this keeps running for the first, closed one. Stop it in the `onclose` of the server.',
        );
      for (const node of runBy(factory.code).filter(setsOnClose))
        context.report(
          node,
          'check',
          '`onclose` now also runs when a client probes and falls back, while the connection goes on. End the process or release shared resources when `process.stdin` closes instead.',
        );
    }
    for (const { factory } of [...forks, ...replacements].filter(({ lifetime }) => lifetime !== 'request')) {
      for (const node of runBy(factory.code).filter(setsOnClose))
        context.report(
          node,
          'check',
          '`onclose` now runs after each 2026 request. Make sure that it releases nothing that other requests need.',
        );
    }
  },
});
