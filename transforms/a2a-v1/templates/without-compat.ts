// With `a2aLegacyCompat` off, these take the place of the helpers of the same name.

import type { AgentInterface } from '@a2a-js/sdk';

/** Where an agent is served, the preferred interface first. */
export function createInterfaces(
  url: string,
  protocolBinding = 'JSONRPC',
  additional: AgentInterface[] = [],
): AgentInterface[] {
  const others = additional.filter((other) => other.url !== url || other.protocolBinding !== protocolBinding);
  return [{ url, protocolBinding, protocolVersion: '1.0', tenant: '' }, ...others];
}
