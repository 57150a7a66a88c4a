import { startOf } from '../../kit/edits.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { type Call, isWritten, keyOf, memberOn, type Node, unwrap } from '../../kit/js/syntax/nodes.js';
import { functionOf, soleDeclaration, soleStatement, statementOf } from '../../kit/js/syntax/statements.js';
import { bindingOf, declaratorOf, usesOfName } from '../../kit/js/syntax/variables.js';
import type { Entry } from '../entries/find.js';
import { fileAndLineOf, noFactory, Refusal } from '../entries/refusal.js';
import type { Factory } from '../factory/contract.js';
import { planFactory } from '../factory/plan.js';
import { connectedBy } from '../factory/wrapper.js';
import { isSdk } from '../sdk.js';
import { firstOutOfReach } from '../syntax/bindings.js';

export interface StdioPlan {
  readonly connect: Call;
  readonly factory: Factory;
  /** The argument to pass on, where the transport is more than the default. */
  readonly transport?: Node;
  /** The statement that declares a default transport and is no longer needed. */
  readonly declaration?: Node;
  /** The transport's callbacks that are set before it is connected. */
  readonly hooks: readonly string[];
}

export function planStdio({ transport: made }: Entry, connect: Call): StdioPlan {
  const [argument = made] = connect.arguments;
  const connected = connectedBy(connect);
  const foreign = sourcesOf(argument).some(
    (value) => value.kind === 'external' && !/^(StdioServer)?Transport#$/.test(value.path),
  );
  if (foreign)
    throw new Refusal(
      'transport',
      'This `connect()` also takes other transports. Give stdio a call of its own, to `serveStdio(factory)`',
    );

  const id = bindingOf(unwrap(argument));
  const uses = usesOfName(unwrap(argument));
  const hooks = uses
    .flatMap((use) => memberOn(use) ?? [])
    .filter((member) => isWritten(member) && /^on/.test(keyOf(member) ?? ''))
    .filter((member) => functionOf(member) !== functionOf(connect) || startOf(member) < startOf(connect));
  if (hooks[0] && soleStatement(connect) !== statementOf(connect))
    throw new Refusal(
      'transport',
      `\`serveStdio()\` takes over the transport's \`${keyOf(hooks[0])}\` (${fileAndLineOf(hooks[0])}). Set it on the server instead`,
    );

  const declarator = id && declaratorOf(id);
  const list = declarator?.init === made && uses.length === 1 ? soleDeclaration(declarator) : undefined;
  const declaration = list && statementOf(list) === list ? list : undefined;
  const plain =
    made.arguments.length === 0 &&
    isSdk(made.callee, /^StdioServerTransport$/) &&
    (declaration || unwrap(argument) === made);

  const factory = planFactory({ ...connected, lifetime: 'connection', released: [connected.server] });
  const hidden = firstOutOfReach(factory.outerNames, statementOf(connect));
  if (hidden) throw noFactory(`${fileAndLineOf(hidden)} is part of building the server, and is out of reach here`);
  return {
    connect,
    factory,
    hooks: [...new Set(hooks.flatMap((hook) => keyOf(hook) ?? []))],
    ...(plain ? { declaration } : { transport: argument }),
  };
}
