import { defineRule } from '../../kit/js/rule.js';
import { canAwaitAt, promiseHolderOf } from '../finders/client-creation.js';
import { callsOfExport } from '../model/shapes.js';

export const syncClient = defineRule({
  id: 'a2a-v1/sync-client',
  title: 'A client is created asynchronously',
  why: '`new A2AClient()` returned at once, and every way to get a 1.x client returns a promise. Where `await` cannot go, the promise is kept and awaited at each use, if they are all in `async` functions.',
  before: 'constructor(url) { this.client = new A2AClient(url); }\nasync ask(p) { return this.client.sendMessage(p); }',
  after:
    'constructor(url) { this.client = createClient(url); }\nasync ask(p) { return toReply((await this.client).sendMessage(p)); }',
  run(file, context) {
    for (const creation of callsOfExport(file, 'A2AClient')) {
      if (promiseHolderOf(creation))
        context.report(creation, 'info', 'This now holds a promise of the client, which is awaited at each use.');
      else if (!canAwaitAt(creation))
        context.report(
          creation,
          'blocker',
          'This now gives a promise of the client, and `await` cannot go here. Await it where the client is used, or create it in an `async` function.',
        );
    }
  },
});
