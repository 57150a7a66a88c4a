import { defineRule } from '../../kit/js/rule.js';
import type { Condition } from '../../kit/js/syntax/conditions.js';
import { isCall, type Node } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { conditionsAt, referenceText } from '../model/conditions.js';
import { enumOf, outermost, wantedAt } from '../model/enums.js';
import { narrowedWords } from '../model/narrowed-types.js';
import { convertWith, ENUM_HELPERS, valuesIn } from '../rewrite/enum-values.js';

/** A call is no reference, so a cast has to say what a guard of the repository's own has shown of a word. */
function narrowingOf(value: Node): string {
  const file = fileOf(value);
  const isGuard = ({ test }: Condition): boolean =>
    isCall(test) && test.arguments.some((argument) => referenceText(argument) === referenceText(value));
  const words = file.typed && conditionsAt(value).some(isGuard) ? narrowedWords(value) : [];
  return words.length > 0 ? ` as ${words.map((word) => file.quote(word)).join(' | ')}` : '';
}

export const enumAsText = defineRule({
  id: 'a2a-v1/enum-as-text',
  title: 'States and roles that are shown, stored or passed on as text',
  why: 'States and roles are numbers in 1.x, and `taskStateToJSON` gives `TASK_STATE_*` rather than the old word. Logs, keys, your own types and exported values keep the old words, through small helpers.',
  before: 'log(`task is ${task.status.state}`);',
  after: 'log(`task is ${stateName(task.status?.state)}`);',
  run(file, context) {
    for (const node of valuesIn(file)) {
      const kind = enumOf(node);
      if (kind && wantedAt(node) === undefined)
        convertWith(context, outermost(node), ENUM_HELPERS[kind].word, narrowingOf(node));
    }
  },
});
