import { defineRule } from '../../kit/js/rule.js';
import { errorFactoryCallsIn } from '../finders/error-factories.js';
import { callsOfExport } from '../model/shapes.js';

export const errorData = defineRule({
  id: 'a2a-v1/error-data',
  title: "An error's `data` does not reach 1.0 callers",
  why: 'Protocol 1.0 uses `data` for typed error details, and the SDK drops any other. The code and the message still arrive.',
  before: "throw new A2AError(-32050, 'Over quota', { retryAfter: 30 });",
  after: "throw createRpcError(-32050, 'Over quota; retry in 30 s');",
  run(file, context) {
    const given = [
      ...errorFactoryCallsIn(file).map(({ call }) => call.arguments[1]),
      ...callsOfExport(file, 'A2AError').map((call) => call.arguments[2]),
    ];
    for (const data of given)
      if (data)
        context.report(
          data,
          'check',
          'This `data` is not sent to callers on protocol 1.0. Put what they need into the message.',
        );
  },
});
