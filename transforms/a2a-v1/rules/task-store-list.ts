import { defineRule } from '../../kit/js/rule.js';
import { ownStoresIn } from '../boundary/own-stores.js';

export const taskStoreList = defineRule({
  id: 'a2a-v1/task-store-list',
  title: 'Tasks are not listed',
  why: "Protocol 1.0 lets a caller list tasks, which a 0.3 store cannot do. The call is refused as unsupported, so no caller sees another's tasks.",
  before: "listTasks: () => Promise.reject(LegacyA2AError.unsupportedOperation('This agent does not list tasks.')),",
  after: 'listTasks: (request, context) => listOwnTasks(request, context.user),',
  run(file, context) {
    for (const store of ownStoresIn(file))
      context.report(
        store,
        'info',
        "A 1.0 caller's `ListTasks` is refused. To offer it, have `listTasks` in `a2a-compat` read the caller's own tasks from this store.",
      );
  },
});
