import { defineRule } from '../../kit/js/rule.js';
import { callNamed } from '../../kit/js/syntax/chains.js';
import { stringOf } from '../../kit/js/syntax/nodes.js';
import { SDK_SPECIFIER } from '../targets.js';

const MOCKS = /^(mock|doMock|unstable_mockModule|module)$/;

export const moduleMock = defineRule({
  id: 'a2a-v1/module-mock',
  title: 'Tests that mock the SDK',
  why: 'A mock stands in for 0.3. The migrated code imports other names from it, passes wrapped events to it, and expects 1.x values back.',
  before: "vi.mock('@a2a-js/sdk/client', () => ({ A2AClient: FakeClient }));",
  after: "vi.mock('@a2a-js/sdk/client', async (original) => ({ ...(await original()), ClientFactory: FakeFactory }));",
  run(file, context) {
    for (const call of file.find('CallExpression')) {
      if (callNamed(call, MOCKS) && SDK_SPECIFIER.test(stringOf(call.arguments[0]) ?? ''))
        context.report(
          call,
          'blocker',
          'This mock stands in for 0.3. Give it the names that the migrated code imports, and have it take and return 1.x values.',
        );
    }
  },
});
