import { readsOf } from '../../kit/js/analysis/bindings.js';
import { isInTest } from '../../kit/js/analysis/origins.js';
import { shippedFiles } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { adapt, ownMethodsOf, serversOf } from '../compat/peers.js';
import { holdingOf } from '../context/holders.js';
import { hasBehaviour } from '../releases.js';

export const lateNotification = defineRule({
  id: 'mcp-v2/late-notification',
  title: 'A handler may still notify a client that has gone',
  why: 'From 1.26, `sendNotification()` did nothing once its request was cancelled or the connection closed. In v2 it throws after a close, which ends the handler half way through its work, or the process if nothing awaits it.',
  before: 'const server = new McpServer(info);',
  after: 'const server = dropLateNotifications(new McpServer(info));',
  runOnProject(project, context) {
    const notifies = shippedFiles(project)
      .flatMap((file) => readsOf(file, 'sendNotification'))
      .some(({ owner }) => holdingOf(owner) === 'context');
    for (const server of notifies ? serversOf(project) : []) {
      if (!isInTest(server) && hasBehaviour(server, 'silenceAfterCancel'))
        adapt(context, server, 'dropLateNotifications', ownMethodsOf(project));
    }
  },
});
