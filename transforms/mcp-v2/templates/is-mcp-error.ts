import { ProtocolError, SdkError, SdkErrorCode } from '@modelcontextprotocol/server';

/** An error from the peer, a timeout or a closed connection. */
export function isMcpError(error: unknown): error is ProtocolError | SdkError {
  if (!(error instanceof SdkError)) return error instanceof ProtocolError;
  return error.code === SdkErrorCode.RequestTimeout || error.code === SdkErrorCode.ConnectionClosed;
}
