/** A package through which code reaches the SDK. Each row is from the registry and the package's own files. */
export interface Framework {
  /** A name that ends in `*` stands for a family of packages that share their versions. */
  readonly name: string;
  /** Its versions that work with v1 alone. With no release on v2, these end at its next major, which may be one. */
  readonly v1: string;
  /** Its first release on v2, and why the way there is a person's from a version that `raise` does not cover. */
  readonly v2?: { readonly release: string; readonly cost: string };
  /** The range that the migration sets, from those versions where callers see no change. */
  readonly raise?: { readonly from: string; readonly to: string };
  /** A way to v2 for those who have no release to go to, as a sentence. */
  readonly instead?: string;
  /** It makes the server or the client itself, so a package that depends on it is on v1 without naming the SDK. */
  readonly carrier?: true;
  /**
   * The imports through which it runs the repository's code with values of v1, which then are no one's to see. It is
   * tried on the specifier, and on the specifier and a name with a space between.
   */
  readonly hosts?: RegExp;
  /** Its exports that use the SDK objects they are given. By default any may. */
  readonly takes?: RegExp;
  /** Its tools load a module by its path, and serve what the default export returns. */
  readonly loadsDefaultExport?: true;
  /** Its versions that expect the repository to install v1. */
  readonly peer?: string;
  /** It needs no SDK unless it is given an object of one. */
  readonly optional?: true;
  /** Its versions that pin the v2 packages below the migration's. */
  readonly pins?: string;
}

const ALL = /^/;
const MAJOR = 'is of another major, with changes of its own';

export const MCP_HANDLER = 'mcp-handler';

export const FRAMEWORKS: readonly Framework[] = [
  {
    name: MCP_HANDLER,
    v1: '<2',
    v2: { release: '2.4.0', cost: 'takes other options and serves no SSE' },
    raise: { from: '<2', to: '^2.4.0' },
    carrier: true,
    hosts: ALL,
    peer: '*',
  },
  {
    name: '@vercel/mcp-adapter',
    v1: '<2',
    instead: 'It lives on as `mcp-handler`: depend on 1.x of that and import from it, then run the migration again.',
    carrier: true,
    hosts: ALL,
    peer: '*',
  },
  {
    name: 'agents',
    v1: '<1',
    instead:
      '`McpAgent` takes only v1. From `agents` 0.20, `createMcpHandler` also takes a function that makes a v2 server, and then keeps no sessions.',
    hosts: /^agents\/mcp (McpAgent|(experimental_)?create(Legacy)?McpHandler|WorkerTransport)$/,
    takes: /mcp|Transport/i,
    peer: '>=0.20',
    pins: '>=0.20',
  },
  {
    name: '@sentry/*',
    v1: '<10.48',
    v2: { release: '10.48.0', cost: MAJOR },
    raise: { from: '10', to: '^10.48.0' },
    takes: /wrapMcpServerWithSentry/,
    optional: true,
  },
  {
    name: '@rekog/mcp-nest',
    v1: '<2',
    v2: { release: '2.0.0', cost: 'is a redesign' },
    carrier: true,
    hosts: ALL,
    peer: '*',
  },
  {
    name: '@langchain/mcp-adapters',
    v1: '<2',
    v2: { release: '2.0.3', cost: 'changes the names and results of tools' },
    carrier: true,
  },
  {
    name: '@mastra/mcp',
    v1: '<1.16',
    v2: { release: '1.16.0', cost: 'needs Mastra 1' },
    // Later releases of 1.x ask for a newer `@mastra/core`.
    raise: { from: '1', to: '~1.16.0' },
    carrier: true,
  },
  {
    name: '@openai/agents*',
    v1: '<0.15',
    v2: { release: '0.15.0', cost: 'needs zod 4 and comes with changes to agents' },
    takes: /mcp/i,
  },
  {
    name: 'mcp-proxy',
    v1: '<6.7',
    v2: { release: '6.7.0', cost: MAJOR },
    raise: { from: '6', to: '^6.7.0' },
    hosts: ALL,
  },
  { name: 'mcp-use', v1: '<2', v2: { release: '2.0.0', cost: MAJOR }, carrier: true, hosts: ALL },
  { name: 'xmcp', v1: '<1', v2: { release: '1.1.2', cost: MAJOR }, carrier: true, hosts: ALL },
  {
    name: '@hono/mcp',
    v1: '<0.4',
    instead: "The SDK's own `WebStandardStreamableHTTPServerTransport` can take the place of its transport.",
    carrier: true,
    hosts: ALL,
    peer: '*',
  },
  { name: '@anthropic-ai/claude-agent-sdk', v1: '<0.4', peer: '>=0.3.143' },
  { name: '@google/genai', v1: '<4', takes: /mcpToTool/, optional: true },
  { name: '@google/adk', v1: '<3', takes: /mcp/i, peer: '<0.2.1 || >=2' },
  { name: 'fastmcp', v1: '<5', carrier: true, hosts: ALL },
  { name: '@smithery/sdk', v1: '<5', carrier: true, hosts: ALL, loadsDefaultExport: true, peer: '>=4.0.1' },
  { name: '@mcp-ui/server', v1: '<7' },
];

export const isNamed = ({ name }: Framework, packageName: string): boolean =>
  name.endsWith('*') ? packageName.startsWith(name.slice(0, -1)) : packageName === name;
