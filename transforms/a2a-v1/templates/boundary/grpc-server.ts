import { legacyGrpcService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import type { UserBuilder } from '@a2a-js/sdk/server/grpc';
import type { A2ARequestHandler } from './handler.js';
import { toSdkHandler } from './new-callers.js';

export { LegacyA2AService as A2AService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
export { UserBuilder } from '@a2a-js/sdk/server/grpc';

export interface GrpcServiceOptions {
  requestHandler: A2ARequestHandler;
  userBuilder: UserBuilder;
}

/** The 0.3 service. 1.0 is another gRPC service, which is not registered. */
export function grpcService({ requestHandler, userBuilder }: GrpcServiceOptions): ReturnType<typeof legacyGrpcService> {
  return legacyGrpcService({ requestHandler: toSdkHandler(requestHandler, '0.3'), userBuilder });
}
