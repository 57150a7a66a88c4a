import { type Call, calleeName, type FunctionNode, receiverOf } from '../../syntax/nodes.js';
import { perText, type SourceFile } from '../../syntax/source-file.js';
import { argumentAt } from './calls.js';
import type { Caller } from './facts.js';
import type { Flow } from './flow.js';
import { basesOf } from './members.js';
import type { Value } from './values.js';

export interface Delivery {
  readonly listener: FunctionNode;
  readonly caller: Caller;
}

const LISTENS = /^(on|once|addListener|prependListener)$/;

const eventCallsIn = perText((file) =>
  file.calls.filter(
    (call) => call.arguments.length > 1 && (calleeName(call) === 'emit' || LISTENS.test(calleeName(call) ?? '')),
  ),
);

/** Each listener, with each `emit` that may reach it: on the same emitter, under the same name or a computed one. */
export function deliveries(flow: Flow, files: readonly SourceFile[]): Delivery[] {
  const calls = files.flatMap(eventCallsIn);
  const channelOf = (call: Call): { call: Call; name: string | undefined; emitters: Value[] } => {
    const [receiver, [name]] = [receiverOf(call), call.arguments];
    const emitters = (receiver ? flow.sources(receiver) : [])
      .flatMap((value) =>
        value.kind === 'instance'
          ? [value, ...basesOf(flow, value.node).filter(({ kind }) => kind === 'instance')]
          : value,
      )
      .filter((value) => value.kind === 'instance' || (value.kind === 'external' && value.origin));
    return { call, emitters, name: name && flow.string(name) };
  };
  const emits = calls.filter((call) => calleeName(call) === 'emit').map(channelOf);
  const listens = emits.length > 0 ? calls.filter((call) => LISTENS.test(calleeName(call) ?? '')).map(channelOf) : [];
  return listens.flatMap(({ call, name, emitters }) => {
    const reaching = emits.filter(
      (emit) =>
        (emit.name ?? name) === (name ?? emit.name) && emit.emitters.some((emitter) => emitters.includes(emitter)),
    );
    return flow.functions(call.arguments[1] ?? call).flatMap((listener) =>
      reaching.map(({ call: site }) => ({
        listener,
        caller: { site, passes: (index: number) => argumentAt(flow, site.arguments, index + 1) },
      })),
    );
  });
}
