import { ownerOf, shippedFiles } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { predates } from '../releases.js';
import { v1 } from '../sdk.js';
import { NODE_HTTP, WEB_HTTP } from '../transports/bodies.js';
import { constructorCalls } from '../transports/constructions.js';

const CONTEXT = ['RequestHandlerExtra'];

export const handlerSignal = defineRule({
  id: 'mcp-v2/handler-signal',
  title: "A handler's signal fires when its connection closes",
  why: 'Before 1.26, only a cancellation aborted a handler, and its work went on when the client left. v2 also aborts it when the transport closes, as many HTTP routes make it do at the end of a response.',
  before: 'await charge(card, { signal: extra.signal });',
  after: 'await charge(card);',
  once: true,
  runOnProject(project, context) {
    const files = shippedFiles(project).filter(
      (file) => predates(file, 'abortOnClose') && file.text.includes('signal'),
    );
    const servesHttp = (path: string): boolean =>
      shippedFiles(project).some(
        (file) =>
          ownerOf(project, file.path) === ownerOf(project, path) &&
          constructorCalls(file, NODE_HTTP, WEB_HTTP, 'SSEServerTransport').length > 0,
      );
    const owners = new Map(files.map(({ path }) => [ownerOf(project, path), path]));
    const serving = [...owners].flatMap(([owner, path]) => (servesHttp(path) ? [owner] : []));
    for (const file of files.filter(({ path }) => serving.includes(ownerOf(project, path)))) {
      const [read] = v1.detachedUses(file, CONTEXT, 'signal');
      if (read)
        context.report(
          read,
          'check',
          'This signal now also fires when the client disconnects. Do not pass it to work that has to finish even then.',
        );
    }
  },
});
