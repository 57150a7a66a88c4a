/** What the SDK says when it does not pass a call on. Releases differ in the words, and in whether it is an error or a result. */
export const SDK_REFUSAL = /^(?:Input validation error: )?Invalid (?:arguments for (?:tool|prompt) |params for )/;
export const SDK_NOT_FOUND = /^(?:(?:Tool|Prompt|Resource) \S+ (?:not found|disabled)$|Resource not found: )/;
/** The SDK's words for a handler's fault, or for a request to a client that has not offered to take it. */
export const SDK_COMPLAINT =
  /^Output validation error|^Invalid structured content|has an output schema but|(?:Client|Server) does not support/;

/** Words that only zod uses, in either major: its issues as JSON, and its own messages. */
export const SURELY_ZOD = new RegExp(
  [
    /\b(?:invalid_(?:type|value|format|string|union|enum_value|literal)|too_(?:small|big)|unrecognized_keys|\$?ZodError)\b/,
    /\bcode\\*"?: ?\\*["']custom\b/,
    /\bExpected \w+, received \w+|\bInvalid (?:input: (?:expected|must)|(?:enum|literal|discriminator) value|option: |string: |number: )/,
    /\b(?:String|Array|Number|Date|BigInt) must (?:contain|be) (?:at|exactly|greater|less|more|smaller|over|under|a multiple|finite)/,
    /\bToo (?:small|big): expected|\bUnrecognized key/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** zod's short messages, which other text may hold too. */
export const LIKE_ZOD =
  /\bRequired\b|\bInvalid\b(?! \w)|\bInvalid (?:input|key|value|email|url|URL|uuid|UUID|GUID|date|time|duration|ISO|ip|IP|cidr|base64|jwt|JWT|cuid|ulid|ULID|nanoid|emoji)/;

/** How people word their own messages in a schema. */
export const LIKE_A_REFUSAL = /invalid|required|expected|must|missing|validat/i;

/** v1 puts the code in front of a message, once for each time that it is relayed, and its error class has another name. */
export function withoutSdkMarks(text: string): string {
  return text.replace(/MCP error -?\d+: /g, '').replace(/\b(?:McpError|ProtocolError|SdkError)\b/g, 'Error');
}
