import { valuesAt, writtenNodeOf } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import {
  type Call,
  callOf,
  is,
  isCall,
  isClass,
  type Node,
  receiverOf,
  stringOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, membersNamed } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { handledMethod } from '../handlers/methods.js';
import { type SdkQueries, severityOfUnused, versionsFor } from '../sdk.js';
import { METHOD_OF_SCHEMA } from '../tables/methods.js';

const SPEC = new Set(METHOD_OF_SCHEMA.values());

export const extAppsInboundDrop = defineRule({
  id: 'mcp-v2/ext-apps-inbound-drop',
  title: 'A `Client` handler that a 2026-07-28 connection never calls',
  why: 'On protocol 2026-07-28 a `Client` discards every request from its peer before it looks for a handler, and sends no answer, so the sender times out. Only `onerror` fires. A client gets there through `versionNegotiation` or `prior`; the default connection, and the `App` and `AppBridge` of ext-apps, are not affected.',
  before: "client.setRequestHandler('ui/resource-teardown', { params }, save);",
  after: 'app.onteardown = save;',
  runsIn: 'both',
  run(file, context) {
    if (isTestFile(file.path)) return;
    const sdk = versionsFor(file.project);
    for (const call of sdk.callsTo(file, ['Client'], 'setRequestHandler')) {
      const method = ownMethodOf(call, sdk);
      if (!method) continue;
      const remedy = "Use ext-apps' `App` for this, or keep this client on the default connection.";
      const drops = negotiates(receiverOf(call) ?? call, sdk);
      const hazard = drops
        ? `This client can negotiate protocol 2026-07-28, where it drops \`${method}\` requests unanswered.`
        : `If this client is ever given \`versionNegotiation\` or \`prior\`, it will drop \`${method}\` requests unanswered on protocol 2026-07-28.`;
      context.report(call, drops ? 'blocker' : severityOfUnused(file.project), `${hazard} ${remedy}`);
    }
  },
});

/** The method, if it is outside the protocol. ext-apps' own schemas go by their names. */
function ownMethodOf(call: Call, sdk: SdkQueries): string | undefined {
  const schema = call.arguments[0] && sdk.exportNameOf(call.arguments[0]);
  const method = schema?.startsWith('McpUi') ? schema.replace(/RequestSchema$/, '') : handledMethod(call, sdk);
  return method !== undefined && !SPEC.has(method) ? method : undefined;
}

function negotiates(client: Node, sdk: SdkQueries): boolean {
  const { files } = fileOf(client).project;
  const origins = sdk.valuesOf(client).flatMap(({ origin }) => origin ?? []);
  const makings = origins.flatMap((origin): Call[] => {
    if (isClass(origin)) return within(origin, 'CallExpression').filter(({ callee }) => is(callee, 'Super'));
    return isCall(origin) ? [origin] : [];
  });
  const modes = makings.flatMap((call) => valuesAt(call.arguments[1], 'versionNegotiation', 'mode'));
  if (modes.some((mode) => mode.kind === 'written' && stringOf(mode.node) !== 'legacy')) return true;

  const isSameClient = (call: Call): boolean =>
    sdk.valuesOf(receiverOf(call) ?? call).some(({ origin }) => origin && origins.includes(origin));
  return files
    .flatMap((file) => membersNamed(file, 'connect'))
    .flatMap((member) => callOf(member) ?? [])
    .filter(isSameClient)
    .flatMap((call) => valuesAt(call.arguments[1], 'prior', 'kind'))
    .some((kind) => stringOf(writtenNodeOf(kind)) === 'modern');
}
