import { once } from 'node:events';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { SendMessageRequest } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { A2AClient } from 'a2a-sdk-v0/client';
import { execaNode } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { migrateFiles } from '../../kit/fixture-runner.js';
import { inStyle, manifest } from '../manifest.js';

const AGENT = `import { DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';

const executor = {
  async execute({ userMessage }, bus) {
    const [part] = userMessage.parts;
    const text = part.kind === 'text' ? part.text + ' from ' + userMessage.role : 'no words';
    bus.publish({ kind: 'message', role: 'agent', messageId: 'r', parts: [{ kind: 'text', text }] });
    bus.finished();
  },
  async cancelTask() {},
};

const app = express();
const server = app.listen(0, '127.0.0.1', () => {
  const url = 'http://127.0.0.1:' + server.address().port;
  const card = { name: 'Echo', description: '', version: '1', protocolVersion: '0.3.0', url, capabilities: {}, defaultInputModes: [], defaultOutputModes: [], skills: [] };
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
  app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
  app.use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  console.log(url);
});
`;

test('an agent that `auto` rewrites answers callers of both versions', async () => {
  const input = new Map(Object.entries({ 'package.json': JSON.stringify(manifest), 'agent.js': AGENT }));
  const { files, findings } = await migrateFiles(inStyle('auto'), input);
  expect(findings).toEqual([]);
  const dir = mkdtempSync(join(tmpdir(), 'a2a-native-'));
  symlinkSync(fileURLToPath(new URL('../../../../node_modules', import.meta.url)), join(dir, 'node_modules'));
  for (const [path, text] of files) writeFileSync(join(dir, path), text);
  const server = execaNode(join(dir, 'agent.js'), { reject: false });
  onTestFinished(() => {
    server.kill();
    rmSync(dir, { recursive: true });
  });
  const [url] = await Promise.race([
    once(createInterface(server.stdout), 'line'),
    server.then(({ stderr }) => [stderr]),
  ]);
  expect(url).toMatch(/^http:/);

  const old = await A2AClient.fromCardUrl(`${url}/.well-known/agent-card.json`);
  const message = { kind: 'message', role: 'user', messageId: 'm', parts: [{ kind: 'text', text: 'hi' }] };
  expect((await old.sendMessage({ message, configuration: {} })).result).toEqual({
    kind: 'message',
    role: 'agent',
    messageId: 'r',
    parts: [{ kind: 'text', text: 'hi from user' }],
  });
  const request = SendMessageRequest.fromJSON({
    message: { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'hi' }] },
  });
  expect(await (await new ClientFactory().createFromUrl(url)).sendMessage(request)).toMatchObject({
    parts: [{ content: { value: 'hi from user' } }],
  });
});
