import { it as anywhere, expect } from 'vitest';
import { calls } from '../../../src/verify/checks/calls/index.js';
import { wire } from '../../../src/verify/checks/wire/index.js';
import { a2aWire } from '../../../transforms/a2a-v1/wire.js';
import { hasSandbox } from '../../machine.js';
import { inStyle, manifest } from '../../transforms/a2a-v1/manifest.js';
import { migrateFiles } from '../../transforms/kit/fixture-runner.js';
import { checked } from '../checks.js';

const it = anywhere.runIf(hasSandbox);

const agent = (execute, { capabilities = '{ streaming: true }', guard = '' } = {}) => `
import { DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';

const executor = {
  async execute({ userMessage, taskId, contextId, task }, bus) {${execute}
  },
  async cancelTask() {},
};
const skills = [
  { id: 'greet', name: 'Greet', description: '', tags: [], examples: ['hi'] },
  { id: 'think', name: 'Think', description: '', tags: [], examples: ['think'] },
];
const card = { name: 'A', description: '', version: '1', protocolVersion: '0.3.0', url: 'https://agent.invalid/rpc', capabilities: ${capabilities}, defaultInputModes: [], defaultOutputModes: [], skills };
const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
const app = express();
app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
${guard}
app.use('/rpc', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
app.listen(0);
`;

const ANSWERS = `
    const [part] = userMessage.parts;
    const text = part.kind === 'text' ? part.text : 'no words';
    bus.publish({ kind: 'message', role: 'agent', messageId: String(Math.random()), parts: [{ kind: 'text', text }] });
    bus.finished();`;
const NEEDS_A_MODEL = `\n    await fetch('https://model.invalid/');${ANSWERS}`;
const ASKS_BACK = `
    if (!task) bus.publish({ kind: 'task', id: taskId, contextId, status: { state: 'submitted' }, history: [userMessage] });
    if (userMessage.parts[0].text === 'think') await new Promise(() => {});
    await new Promise((resolve) => setTimeout(resolve, 20));
    const status = { state: task ? 'completed' : 'input-required', timestamp: new Date().toISOString() };
    bus.publish({ kind: 'status-update', taskId, contextId, status, final: true });
    bus.finished();`;
const WITH_PUSH = { capabilities: '{ streaming: true, pushNotifications: true }' };

/** The agents are one package's entries, and share its install. */
async function compared(style, agents, change = (_path, text) => text) {
  const bin = Object.fromEntries(Object.keys(agents).map((path) => [path, path]));
  const files = { 'package.json': JSON.stringify({ ...manifest, bin }), ...agents };
  const migrated = await migrateFiles(inStyle(style), new Map(Object.entries(files)));
  const after = Object.fromEntries([...migrated.files].map(([path, text]) => [path, change(path, text)]));
  const { verification, draft } = await checked([calls], files, after, { wire: a2aWire, sdk: '@a2a-js/sdk' });
  return { row: verification[0], messages: draft.findings.map(({ file, message }) => `${file}: ${message}`) };
}

it.each([
  ['native', { 'answers.js': agent(ANSWERS), 'model.js': agent(NEEDS_A_MODEL) }],
  [
    'boundary',
    {
      'asks.js': agent(ASKS_BACK, WITH_PUSH),
      'model.js': agent(NEEDS_A_MODEL),
      'nested.js': agent(ANSWERS)
        .replace("'/.well-known", "'/agents/a/.well-known")
        .replace('listen(0)', "listen(0, () => console.log('Serving at http://localhost:3000/agents/a.'))"),
      'locked.js': agent(ANSWERS, { guard: 'app.use((_, response) => response.sendStatus(401));' }),
    },
  ],
])('passes agents that plan %s migrates, though they fail, hang or want credentials', async (style, agents) => {
  const { row, messages } = await compared(style, agents);
  expect(messages).toEqual([]);
  expect(row.status).toBe('passed');
  expect(row.partial).toBeFalsy();
  for (const path of Object.keys(agents)) expect(row.detail).toContain(`\`${path}\` takes`);
});

it("catches a move to 1.x's own request handler, and a 1.x client that is turned away", async () => {
  const asks = ASKS_BACK.replace(/.*'think'.*\n/, '');
  const naive = agent(asks, WITH_PUSH)
    .replace('\n', "import { legacyPushNotificationToV1StreamResponse as toNew } from '@a2a-js/sdk/compat/v0_3';\n")
    .replace(', history: [userMessage]', '')
    .replace(/bus\.publish\((.*)\);/g, 'publish(bus, toNew($1).payload);')
    .replace(
      'const executor',
      'const publish = (bus, { $case, value }) => bus.publish({ kind: $case, data: value });\n$&',
    )
    .replace(
      /url: ('.*?')/,
      "supportedInterfaces: ['1.0', '0.3'].map((protocolVersion) => ({ url: $1, protocolBinding: 'JSONRPC', protocolVersion }))",
    )
    .replace(/Handler\(\{ /g, '$&legacyCompat: { enabled: true }, ');
  const refuses =
    "app.use((request, response, next) => (request.get('A2A-Version') ? response.sendStatus(400) : next()));";
  const { row, messages } = await compared(
    'boundary',
    { 'naive.js': agent(asks, WITH_PUSH), 'old.js': agent(ANSWERS, { guard: '// guard' }) },
    (path, text) => (path === 'naive.js' ? naive : text.replace('// guard', refuses)),
  );
  expect(row.status).toBe('failed');
  for (const message of [
    /^naive.js: .*`message\/send` with a configuration that has no `blocking` differs in how it ends.*input-required.*submitted/,
    /^naive.js: .*`message\/stream` as a second turn differs in how it ends/,
    /^old.js: .*`SendMessage` as a first turn by a 1.x client differs in how it ends.*HTTP 400/,
  ])
    expect(messages).toContainEqual(expect.stringMatching(message));
});

const PLUGIN = 'exports.start = () => new DefaultRequestHandler();';

it.each([
  ['only exports its server', {}, PLUGIN, true],
  ['has a script to start it', { scripts: { start: 'node plugin.js' } }, PLUGIN, false],
  ['no longer loads', {}, `${PLUGIN} require('gone');`, false],
])('a package that %s is held back or not', async (_, more, migrated, isPassedOver) => {
  const files = { 'package.json': JSON.stringify({ name: 'plugin', ...more }), 'plugin.js': PLUGIN };
  const changes = { 'plugin.js': `${migrated}\n` };
  const { verification } = await checked([wire, calls], files, changes, { wire: a2aWire });
  expect(verification.map(({ status, notApplicable }) => [status, notApplicable === true])).toEqual([
    ['skipped', isPassedOver],
    ['skipped', isPassedOver],
  ]);
});

it.each([
  ["only a framework's route", '', true],
  ['its own program too', "require('./agent.js');", false],
])('an agent that %s imports is held back or not', async (_, program, isPassedOver) => {
  const files = {
    'package.json': JSON.stringify({ scripts: { start: 'node other.js' } }),
    'agent.js': PLUGIN,
    'app/route.js': "import { start } from '../agent.js';\nexport const POST = start;",
    'other.js': `${program} process.exit(1);`,
  };
  const { verification } = await checked([wire], files, { 'agent.js': `${PLUGIN}\n` }, { wire: a2aWire });
  expect([verification[0].status, verification[0].notApplicable === true]).toEqual(['skipped', isPassedOver]);
});
