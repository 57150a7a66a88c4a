/**
 * A file that does not name the SDK is given to the rules only if it holds one of these. A rule that looks for a
 * member or a module in such files adds its word here.
 */
const PATTERNS: readonly RegExp[] = [
  // Registration and requests
  /\b(tool|prompt|resource)\s*[(<]|\.(tool|prompt|resource)\b/,
  /register(App)?(Tool|Prompt|Resource)|set(Request|Notification)Handler|callTool|ResultSchema|\._(registered|requestHandlers)/,
  // The handler context
  /\b(signal|_meta|requestId|sendRequest|sendNotification|authInfo|requestInfo|RequestInfo|close(Standalone)?SSEStream)\b/,
  // What v2 removed
  /\b(experimental|task(Id|Store|Manager|RequestedTtl))\b/,
  // Errors
  /-3200[01]|\bcode\b.{0,20}\b[45]\d\d\b|errorCode|MCP error|Streamable HTTP error|(OAuth|Invalid\w+|Server|Denied|Scope|Client|Type|Unavailable|Allowed|Requests)Error\b(?<!\bTypeError)/,
  // OAuth and ext-apps
  /finishAuth|saveTokens|saveCodeVerifier|authProvider|authorizationCode|(Credentials|Jwt|Access)Provider/,
  // Behaviour
  /nextCursor|AbortError|createMcpExpressApp|\b(items['"]?\s*:\s*\[|additionalItems)|sendLoggingMessage|createMessage|listRoots/,
  // Test doubles
  /\b(tool|prompt|resource)\s*[:=]\s*(vi|jest)\b|\bspyOn\(.*\b(tool|prompt|resource)\b|\.request\)/,
  // Names that may arrive through a barrel
  /McpError|ErrorCode|StreamableHTTPError|RequestHandlerExtra|SSEServerTransport|completable/,
];

export const WORDS = new RegExp(PATTERNS.map(({ source }) => source).join('|'));
