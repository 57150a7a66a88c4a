import { importsOf } from '../../kit/imports/editor.js';
import { defineRule } from '../../kit/rule.js';
import { argumentRoles } from '../../mcp/registration.js';
import { callsTo } from '../sdk.js';

export const rawShapes = defineRule({
  id: 'mcp-v2/raw-shapes',
  title: 'Raw shapes become `z.object()`',
  why: 'v2 takes whole schemas. The shape is wrapped at the call, so that a shared one can still be spread.',
  before: 'inputSchema: { city: z.string() }',
  after: 'inputSchema: z.object({ city: z.string() })',
  readsNewSdk: true,
  run(file) {
    for (const call of callsTo(file, ['McpServer'], 'tool', 'prompt')) {
      const index = argumentRoles(call)?.indexOf('shape') ?? -1;
      const shape = index === -1 ? undefined : call.arguments[index + 1];
      if (shape) file.wrap(shape, `${importsOf(file).name('zod', 'z')}.object(`, ')');
    }
  },
});
