import {
  type ClientFactoryOptions,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';

/** Lets clients call agents that still speak protocol 0.3. */
export function clientOptions(): ClientFactoryOptions {
  const options = { legacyCompat: { enabled: true } };
  return {
    cardResolver: new DefaultAgentCardResolver(options),
    transports: [new JsonRpcTransportFactory(options), new RestTransportFactory(options)],
  };
}
