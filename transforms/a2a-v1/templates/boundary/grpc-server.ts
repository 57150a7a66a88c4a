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

type Service = ReturnType<typeof legacyGrpcService>;
type Reply = { payload?: { $case: string; value: object } | undefined };

/** The 0.3 service. 1.0 is another gRPC service, which is not registered. */
export function grpcService({ requestHandler, userBuilder }: GrpcServiceOptions): Service {
  const serve = (last = { final: false }): Service =>
    legacyGrpcService({ requestHandler: toSdkHandler(requestHandler, '0.3', last), userBuilder });
  // The SDK tells `final` from the state.
  function keepFinal(call: { write(reply: Reply): boolean }): Service {
    const [write, last] = [call.write.bind(call), { final: false }];
    call.write = (reply) => {
      if (reply.payload?.$case === 'statusUpdate') Object.assign(reply.payload.value, last);
      return write(reply);
    };
    return serve(last);
  }
  return {
    ...serve(),
    sendStreamingMessage: (call) => keepFinal(call).sendStreamingMessage(call),
    taskSubscription: (call) => keepFinal(call).taskSubscription(call),
  };
}
