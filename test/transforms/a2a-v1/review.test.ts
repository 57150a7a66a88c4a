import { expect, test } from 'vitest';
import type { Files } from '../kit/fixture-runner.js';
import { review } from './review.js';

const AGENT = `import { Role } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler } from '@a2a-js/sdk/server';

class Agent {
  async execute({ userMessage, taskId }, bus) {
    bus.publish({ kind: 'task', id: taskId, status: undefined });
    bus.publish(AgentEvent.statusUpdate({ taskId, status: { state: 'working' } }));
    bus.publish(AgentEvent.message({ role: Role.ROLE_AGENT, parts: [{ kind: 'text', text: 'hello' }] }));
    if (userMessage.role === 'user') console.log('a person');
    console.log(userMessage.parts[0].text);

    bus.publish({ kind: 'message', data: { role: Role.ROLE_AGENT, parts: [{ content: { $case: 'text', value: 'fine' } }] } });
    bus.on('event', (event) => event.kind === 'task');
    return { role: 'user', parts: [{ kind: 'text', text: 'for a model' }] };
  }
}

export const handler = (card, store) => new DefaultRequestHandler(card, store, new Agent());
`;

const on = (range: string): Files =>
  new Map([
    ['package.json', JSON.stringify({ type: 'module', dependencies: { '@a2a-js/sdk': range } })],
    ['agent.js', AGENT],
  ]);

test('0.3 shapes in a package on 1.x are reported, and 1.x shapes and look-alikes are not', async () => {
  const found = await review(on('^1.3.0'));
  expect(found.map(({ rule, line }) => `${rule} ${line}`)).toEqual(
    [6, 7, 8, 9, 10].map((line) => `a2a-v1/old-shape ${line}`),
  );
});

test('a package that is still on 0.3 is not reviewed', async () => {
  expect(await review(on('0.3.14'))).toEqual([]);
});
