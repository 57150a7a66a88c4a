import { defineRule } from '../../kit/js/rule.js';
import { changedFieldUsesIn } from '../finders/changed-fields.js';

export const changedField = defineRule({
  id: 'a2a-v1/changed-field',
  title: 'A use of a changed field that needs a person',
  why: "The field is destructured, written or read in a way that has no exact counterpart, or on a value that is not always the SDK's.",
  before: 'const { kind, text } = part;',
  after: 'const { content } = part;',
  run(file, context) {
    for (const { use, key, now, mayBeOwn } of changedFieldUsesIn(file))
      if (!mayBeOwn && key !== 'state' && key !== 'role')
        context.report(use, 'blocker', `\`${key}\` has changed in 1.x: ${now}. Rewrite this use by hand.`);
  },
});
