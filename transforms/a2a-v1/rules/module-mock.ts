import { defineRule } from '../../kit/rule.js';
import { calleeName, stringOf } from '../../kit/syntax.js';
import { SDK_SPECIFIER } from '../targets.js';

export const moduleMock = defineRule({
  id: 'a2a-v1/module-mock',
  title: 'Tests that mock the SDK',
  why: 'A mock stands in for 0.3. The migrated code imports other names from it, passes wrapped events to it, and expects 1.x values back.',
  before: "vi.mock('@a2a-js/sdk/client', () => ({ A2AClient: FakeClient }));",
  after: "vi.mock('@a2a-js/sdk/client', async (original) => ({ ...(await original()), ClientFactory: FakeFactory }));",
  run(file) {
    for (const call of file.find('CallExpression')) {
      if (
        /^(mock|doMock|unstable_mockModule|module)$/.test(calleeName(call) ?? '') &&
        SDK_SPECIFIER.test(stringOf(call.arguments[0]) ?? '')
      )
        file.followUp(
          call,
          'blocker',
          'This mock stands in for 0.3. Give it the names that the migrated code imports, and have it take and return 1.x values.',
        );
    }
  },
});
