import { promisify } from 'node:util';
import { Server, ServerCredentials } from '@grpc/grpc-js';
import { GrpcTransport } from 'a2a-sdk-v0/client/grpc';
import * as oldGrpc from 'a2a-sdk-v0/server/grpc';
import { expect, onTestFinished, test } from 'vitest';
import * as boundaryGrpc from '../../../../transforms/a2a-v1/templates/boundary/grpc-server.js';
import { BOUNDARY, comparable, OLD, say, startAgent } from './agent.js';

async function seenOver(grpc, sdk) {
  const server = new Server();
  onTestFinished(() => server.forceShutdown());
  server.addService(grpc.A2AService, grpc.grpcService((await startAgent(sdk)).options));
  const port = await promisify(server.bindAsync.bind(server))('127.0.0.1:0', ServerCredentials.createInsecure());
  const client = new GrpcTransport({ endpoint: `127.0.0.1:${port}` });

  const task = await client.sendMessage({ message: say('open chunks done') });
  const events = [];
  for (const steps of ['open work ask', 'open mention auth pause'])
    for await (const event of client.sendMessageStream({ message: say(steps) })) events.push(event);
  return comparable({ task, stored: await client.getTask({ id: task.id }), events });
}

test('a 0.3 caller gets the same tasks and events over gRPC, each with its own `final`', async () => {
  const before = await seenOver(oldGrpc, OLD);
  expect(before.events.flatMap(({ final }) => final ?? [])).toEqual([false, true, false, false, true]);
  expect(await seenOver(boundaryGrpc, BOUNDARY)).toEqual(before);
});
