import { RestTransportFactory as SdkRestFactory } from '@a2a-js/sdk/client';
import { LegacyRestTransport, type LegacyRestTransportOptions } from '@a2a-js/sdk/compat/v0_3/client';
import type { AgentCard } from './card.js';
import { JsonRpcTransportFactory } from './json-rpc-client.js';
import { cardHeaders, newInterfaceOf, toOldCard } from './peer-card.js';
import { CARD_PATH, protocols } from './settings.js';
import { ConvertingTransport, connectNew, type Transport, type TransportFactory } from './transport.js';
import { Client, type ClientConfig } from './transport-client.js';

export type RestTransportOptions = LegacyRestTransportOptions;

export class RestTransport extends ConvertingTransport {
  constructor(options: RestTransportOptions) {
    super(new LegacyRestTransport(options));
  }
}

export class RestTransportFactory implements TransportFactory {
  static {
    Object.defineProperty(RestTransportFactory, 'name', { value: 'HTTP+JSON' });
  }

  readonly protocolName: string = 'HTTP+JSON';
  readonly options: RestTransportFactoryOptions;

  constructor(options: RestTransportFactoryOptions = {}) {
    this.options = options;
  }

  async create(url: string, card: AgentCard): Promise<Transport> {
    const entry = newInterfaceOf(card, this.protocolName, url);
    return entry
      ? await connectNew(new SdkRestFactory(this.options), entry)
      : new RestTransport({ ...this.options, endpoint: url });
  }
}

export type RestTransportFactoryOptions = Omit<RestTransportOptions, 'endpoint'>;

export interface AgentCardResolverOptions {
  path?: string;
  fetchImpl?: typeof fetch;
}

export class DefaultAgentCardResolver implements AgentCardResolver {
  readonly options?: AgentCardResolverOptions;

  constructor(options?: AgentCardResolverOptions) {
    if (options) this.options = options;
  }

  async resolve(baseUrl: string, path?: string): Promise<AgentCard> {
    const url = new URL(path ?? this.options?.path ?? CARD_PATH, baseUrl);
    const get = this.options?.fetchImpl ?? fetch;
    const response = await (protocols.keepOld ? get(url) : get(url, { headers: cardHeaders() }));
    if (!response.ok) throw new Error(`Failed to fetch Agent Card from ${url.href}: ${String(response.status)}`);
    return toOldCard(await response.json());
  }
}

export interface AgentCardResolver {
  resolve(baseUrl: string, path?: string): Promise<AgentCard>;
}

export const AgentCardResolver: { default: DefaultAgentCardResolver } = { default: new DefaultAgentCardResolver() };

export interface ClientFactoryOptions {
  transports: TransportFactory[];
  clientConfig?: ClientConfig;
  preferredTransports?: string[];
  cardResolver?: AgentCardResolver;
}

/** A later factory takes the place of an earlier one for the same protocol. */
const byProtocol = (factories: TransportFactory[]): Map<string, TransportFactory> =>
  new Map(factories.map((factory) => [factory.protocolName.toUpperCase(), factory]));

const defaultOptions = {
  transports: [new JsonRpcTransportFactory(), new RestTransportFactory()],
};

export const ClientFactoryOptions = {
  default: defaultOptions as Readonly<ClientFactoryOptions>,
  createFrom(original: ClientFactoryOptions, overrides: Partial<ClientFactoryOptions>): ClientFactoryOptions {
    const transports = Array.from(byProtocol([...original.transports, ...(overrides.transports ?? [])]).values());
    const interceptors = [original, overrides].flatMap(({ clientConfig }) => clientConfig?.interceptors ?? []);
    const clientConfig = { ...original.clientConfig, ...overrides.clientConfig, interceptors };
    return { ...original, ...overrides, transports, clientConfig };
  },
};

export class ClientFactory {
  readonly options: ClientFactoryOptions;

  constructor(options: ClientFactoryOptions = defaultOptions) {
    if (!options.transports?.length) throw new Error('No transports provided');
    const unknown = options.preferredTransports?.find(
      (name) => !byProtocol(options.transports).has(name.toUpperCase()),
    );
    if (unknown) throw new Error(`Unknown preferred transport: ${unknown}`);
    this.options = options;
  }

  async createFromAgentCard(card: AgentCard): Promise<Client> {
    const { transports, preferredTransports = [], clientConfig } = this.options;
    const factories = byProtocol(transports);
    const offered = [
      { transport: card.preferredTransport ?? 'JSONRPC', url: card.url },
      ...(card.additionalInterfaces ?? []),
    ];
    const urls = new Map(offered.map(({ transport, url }) => [transport.toUpperCase(), url]));
    for (const name of [...preferredTransports, ...offered.map(({ transport }) => transport)]) {
      const [factory, url] = [factories.get(name.toUpperCase()), urls.get(name.toUpperCase())];
      if (factory && url) return new Client(await factory.create(url, card), card, clientConfig);
    }
    throw new Error(`No compatible transport found, available transports: ${Array.from(factories.keys()).join()}`);
  }

  async createFromUrl(baseUrl: string, path?: string): Promise<Client> {
    const resolver = this.options.cardResolver ?? AgentCardResolver.default;
    return this.createFromAgentCard(await resolver.resolve(baseUrl, path));
  }
}
