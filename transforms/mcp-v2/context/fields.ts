/** Where each field of v1's flat `extra` is in v2's context. `sessionId` stays where it was. */
export const MOVED = new Map<string, readonly [group: 'mcpReq' | 'http', name: string]>([
  ['signal', ['mcpReq', 'signal']],
  ['_meta', ['mcpReq', '_meta']],
  ['requestId', ['mcpReq', 'id']],
  ['sendRequest', ['mcpReq', 'send']],
  ['sendNotification', ['mcpReq', 'notify']],
  ['authInfo', ['http', 'authInfo']],
  ['requestInfo', ['http', 'req']],
  ['closeSSEStream', ['http', 'closeSSE']],
  ['closeStandaloneSSEStream', ['http', 'closeStandaloneSSE']],
]);

export const isContextField = (key: string): boolean => MOVED.has(key) || key === 'sessionId';

/** The new way to a field, for a message: `mcpReq.signal`, `http?.authInfo`. */
export function newPathOf(key: string): string {
  const [group, name] = MOVED.get(key) ?? ['mcpReq', key];
  return group === 'http' ? `http?.${name}` : `mcpReq.${name}`;
}
