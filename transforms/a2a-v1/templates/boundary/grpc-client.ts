import { GrpcTransportFactory as SdkGrpcFactory } from '@a2a-js/sdk/client/grpc';
import { LegacyGrpcTransport, type LegacyGrpcTransportOptions } from '@a2a-js/sdk/compat/v0_3/client/grpc';
import type { AgentCard } from './card.js';
import { newInterfaceOf } from './peer-card.js';
import { ConvertingTransport, connectNew, type Transport, type TransportFactory } from './transport.js';

export type GrpcTransportOptions = LegacyGrpcTransportOptions;

export class GrpcTransport extends ConvertingTransport {
  constructor(options: GrpcTransportOptions) {
    super(new LegacyGrpcTransport(options));
  }
}

export class GrpcTransportFactory implements TransportFactory {
  static {
    Object.defineProperty(GrpcTransportFactory, 'name', { value: 'GRPC' });
  }

  readonly protocolName: string = 'GRPC';
  readonly options: Omit<GrpcTransportOptions, 'endpoint'>;

  constructor(options: Omit<GrpcTransportOptions, 'endpoint'> = {}) {
    this.options = options;
  }

  async create(url: string, card: AgentCard): Promise<Transport> {
    const entry = newInterfaceOf(card, this.protocolName, url);
    return entry
      ? await connectNew(new SdkGrpcFactory(this.options), entry)
      : new GrpcTransport({ ...this.options, endpoint: url });
  }
}
