import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf } from '../../kit/source-file.js';
import { type Call, is, isCall, isClass, type Node, receiverOf, stringOf, within } from '../../kit/syntax.js';
import { callsTo, exportNameOf, sdkValues } from '../sdk.js';
import methods from '../tables/methods.json' with { type: 'json' };
import { handledMethod } from './handler-schema.js';

const SPEC = new Set<string>(Object.values(methods));

export const extAppsInboundDrop = defineRule({
  id: 'mcp-v2/ext-apps-inbound-drop',
  title: 'A `Client` handler that a 2026-07-28 connection never calls',
  why: 'On protocol 2026-07-28 a `Client` discards every request from its peer before it looks for a handler, and sends no answer, so the sender times out. Only `onerror` fires. A client gets there through `versionNegotiation` or `prior`; the default connection, and the `App` and `AppBridge` of ext-apps, are not affected.',
  before: "client.setRequestHandler('ui/resource-teardown', { params }, save);",
  after: 'app.onteardown = save;',
  run(file) {
    if (isTestFile(file.path)) return;
    for (const call of callsTo(file, ['Client'], 'setRequestHandler')) {
      const method = ownMethodOf(call);
      if (!method) continue;
      const remedy = "Use ext-apps' `App` for this, or keep this client on the default connection.";
      if (negotiates(receiverOf(call) ?? call)) {
        file.followUp(
          call,
          'blocker',
          `This client can negotiate protocol 2026-07-28, where it drops \`${method}\` requests unanswered. ${remedy}`,
        );
      } else {
        file.followUp(
          call,
          'check',
          `If this client is ever given \`versionNegotiation\` or \`prior\`, it will drop \`${method}\` requests unanswered on protocol 2026-07-28. ${remedy}`,
        );
      }
    }
  },
});

/** The method, if it is outside the protocol. ext-apps' own schemas go by their names. */
function ownMethodOf(call: Call): string | undefined {
  const schema = call.arguments[0] && exportNameOf(call.arguments[0]);
  const method = schema?.startsWith('McpUi') ? schema.replace(/RequestSchema$/, '') : handledMethod(call);
  return method !== undefined && !SPEC.has(method) ? method : undefined;
}

function negotiates(client: Node): boolean {
  const { flow, files } = fileOf(client).project;
  const option = (call: Call, ...keys: string[]) =>
    keys.reduce(
      (owners, key) => flow.member(owners, key),
      call.arguments[1] ? [...flow.sources(call.arguments[1])] : [],
    );
  const origins = sdkValues(client).flatMap(({ origin }) => origin ?? []);
  const makings = origins.flatMap((origin) =>
    isClass(origin)
      ? within(origin, 'CallExpression').filter(({ callee }) => is(callee, 'Super'))
      : isCall(origin)
        ? [origin]
        : [],
  );
  const modes = makings.flatMap((call) => option(call, 'versionNegotiation', 'mode'));
  if (modes.some((mode) => mode.kind === 'written' && stringOf(mode.node) !== 'legacy')) return true;

  const isSameClient = (call: Call): boolean =>
    sdkValues(receiverOf(call) ?? call).some(({ origin }) => origin && origins.includes(origin));
  return files
    .filter(({ text }) => text.includes('prior'))
    .flatMap((file) => callsTo(file, ['Client'], 'connect'))
    .filter(isSameClient)
    .flatMap((call) => option(call, 'prior', 'kind'))
    .some((kind) => kind.kind === 'written' && stringOf(kind.node) === 'modern');
}
