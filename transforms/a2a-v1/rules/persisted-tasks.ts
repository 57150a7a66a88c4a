import { defineRule } from '../../kit/js/rule.js';
import { ownStoresIn } from '../boundary/own-stores.js';

export const persistedTasks = defineRule({
  id: 'a2a-v1/persisted-tasks',
  title: 'Stored tasks keep their 0.3 form',
  why: 'Old rows, queries and other readers of the store keep working. If you move to 1.x values later, convert old rows as you read them: `Task.fromJSON` takes one without complaint, and loses its state, roles and files.',
  before: 'return JSON.parse(row);',
  after: 'return legacyPushNotificationToV1StreamResponse(JSON.parse(row)).payload?.value;',
  run(file, context) {
    for (const store of ownStoresIn(file))
      context.report(
        store,
        'info',
        'This store still gets and gives 0.3 tasks, whichever version a caller speaks. Its data needs no migration.',
      );
  },
});
