/** The Python SDKs that a scan names as outdated, each with its first current major. No migration covers them. */
export const pythonSdks: ReadonlyMap<string, number> = new Map([
  ['mcp', 2],
  ['a2a-sdk', 1],
]);
