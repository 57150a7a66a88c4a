import { defineRule } from '../../kit/js/rule.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { compatName } from '../compat/module.js';
import { callsOn } from '../compat/peers.js';
import { isHandled } from '../errors/caught.js';
import { sideOf } from '../imports/homes.js';
import { v1 } from '../sdk.js';

export const readBuffer = defineRule({
  id: 'mcp-v2/read-buffer',
  title: 'A transport of your own still hears of a line that is not JSON',
  why: "v2's `ReadBuffer` skips such a line, where v1's threw. Where your code catches that error, it gets a small buffer that reads as before.",
  before: 'const buffer = new ReadBuffer();',
  after: 'const buffer = new StrictReadBuffer();',
  runOnProject(project, context) {
    if (!callsOn(project, ['ReadBuffer'], 'readMessage').some(isHandled)) return;
    const names = project.moving.flatMap((file) => [
      ...file.find('NewExpression').map(({ callee }) => callee),
      ...file.find('TSTypeReference').map(({ typeName }) => typeName),
    ]);
    for (const name of names.filter((node) => v1.mayBe(node, 'ReadBuffer')))
      context.edit(name, compatName(fileOf(name), sideOf(fileOf(name)), 'StrictReadBuffer'));
  },
});
