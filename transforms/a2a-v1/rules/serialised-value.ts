import type { Value } from '../../kit/js/analysis/flow/values.js';
import { isTestFile } from '../../kit/js/project/packages.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { type Call, calleeName, receiverOf } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { makesJson, serialisedValuesIn } from '../finders/serialised-values.js';
import { A2A } from '../model/library.js';
import { dataIn } from '../model/nested-data.js';

const VALIDATES = /^((safeP|p)arse|validate)(Async|Sync)?$/;
const SENDS = /^(post|put|patch|insert\w*|update\w*|upsert|create|save|set|add|send|write|publish|enqueue|from)$/;

/** Reports SDK data that is given to another package, which checks it against a schema or takes it out of the process. */
function reportHandover(context: RuleContext, file: SourceFile, call: Call): void {
  const [name = '', receiver] = [calleeName(call), receiverOf(call)];
  const validates = VALIDATES.test(name);
  if (!receiver || isTestFile(file.path) || !(validates || SENDS.test(name))) return;
  const owners = file.project.flow.sources(receiver).filter(({ kind }) => kind !== 'unknown');
  const isForeign = (value: Value): boolean => value.kind === 'external' && ![A2A, 'global'].includes(value.library);
  if (owners.length === 0 || !owners.every(isForeign)) return;
  if (!call.arguments.some((argument) => dataIn(argument, 1).length > 0)) return;
  const change = 'no `kind`, numbers for states and roles, and `content` in each part';
  if (validates)
    context.report(
      call,
      'blocker',
      `This checks an SDK value against a schema, and the value now has ${change}. Change the schema, and what reads its result.`,
    );
  else
    context.report(
      call,
      'check',
      `This SDK value now has ${change}. If it is stored or sent from here, its readers have to change.`,
    );
}

export const serialisedValue = defineRule({
  id: 'a2a-v1/serialised-value',
  title: 'SDK values that are turned into JSON or checked against a schema',
  why: 'A 0.3 value was its own wire format. A 1.x value is not: as plain JSON it has numbers for states and roles, `$case` wrappers, and an object of numbers for file bytes.',
  before: 'res.json(task);',
  after: 'res.json(Task.toJSON(task));',
  run(file, context) {
    for (const call of file.calls)
      if (call.arguments.length > 0 && !makesJson(call)) reportHandover(context, file, call);
    for (const { place, sort } of serialisedValuesIn(file)) {
      if (sort === 'logged')
        context.report(place, 'info', 'This now prints the 1.x form, with numbers for states and roles and no `kind`.');
      if (sort === 'data')
        context.report(
          place,
          'blocker',
          "This JSON no longer has the 0.3 form: states and roles are numbers, and parts have `content`. Whatever reads it has to change; the type's `toJSON` gives the 1.0 wire form.",
        );
    }
  },
});
