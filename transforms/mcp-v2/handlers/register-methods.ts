/** The method of `McpServer` that takes the place of each one that v2 dropped. */
export const REGISTER_METHODS = new Map([
  ['tool', 'registerTool'],
  ['prompt', 'registerPrompt'],
  ['resource', 'registerResource'],
]);

/** The key of v2's config that takes an argument of `tool()` or `prompt()`. */
export function configKeyOf(role: string, method: string | undefined): string {
  if (role !== 'shape') return role;
  return method === 'tool' ? 'inputSchema' : 'argsSchema';
}
