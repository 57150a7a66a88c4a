import { CallToolResultSchema, GetPromptResultSchema, ReadResourceResultSchema } from 'mcp-sdk-v1/types.js';
import { AjvJsonSchemaValidator } from 'mcp-sdk-v1/validation/ajv';
import type { JsonRpcReply } from '../../kit/wire.js';
import { canonical, fields, items, type Json } from '../wire/json.js';
import { inTime } from '../wire/time-limit.js';
import type { Call } from './calls.js';
import { withoutSdkMarks } from './wording.js';

/** What a deployed v1 client makes of a reply. */
export type View =
  | { readonly kind: 'result'; readonly text: string; readonly value: unknown }
  /** `code` is a number, or `isError` for a tool's result. */
  | { readonly kind: 'error'; readonly text: string; readonly value: unknown; readonly code: number | 'isError' }
  | { readonly kind: 'rejected'; readonly text: string };

const RESULTS = new Map(
  Object.entries({
    'tools/call': CallToolResultSchema,
    'prompts/get': GetPromptResultSchema,
    'resources/read': ReadResourceResultSchema,
  }),
);
/** What the SDK or the 2026 protocol adds to every result. */
const ENVELOPE = ['isError', 'resultType', 'ttlMs', 'cacheScope', '_meta', 'content'];

/** `tools` is the listing of the side that replied: a client holds results to the schemas that it was told. */
export function viewer(tools: readonly Json[]): (call: Call, reply: JsonRpcReply) => View {
  const schemas = new Map(tools.map(({ name, outputSchema }) => [name, outputSchema]));
  const validators = new Map<unknown, ((value: unknown) => { errorMessage?: string }) | undefined>();
  const complaintAbout = (name: unknown, value: unknown): string | undefined => {
    if (!schemas.get(name) || value === undefined) return undefined;
    if (!validators.has(name))
      validators.set(
        name,
        inTime(() => new AjvJsonSchemaValidator().getValidator({ ...fields(schemas.get(name)) })),
      );
    return inTime(() => validators.get(name)?.(value).errorMessage);
  };

  return ({ method, params }, reply) => {
    const { error, result }: JsonRpcReply = JSON.parse(withoutSdkMarks(JSON.stringify(reply)));
    if (error)
      return {
        kind: 'error',
        code: error.code,
        text: error.message,
        value: { message: error.message, data: error.data },
      };
    const parsed = RESULTS.get(method)?.safeParse(result) ?? { data: result, error: undefined };
    if (parsed.error) return { kind: 'rejected', text: `it is no result of ${method}` };
    const read = fields(parsed.data);
    const value = essenceOf(read);
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if (read.isError) return { kind: 'error', code: 'isError', text, value };
    const complaint = method === 'tools/call' ? complaintAbout(params.name, read.structuredContent) : undefined;
    return complaint ? { kind: 'rejected', text: complaint } : { kind: 'result', text, value };
  };
}

/** A result without what v2 adds to it. One that is only a text is that text. */
function essenceOf(result: Json): unknown {
  const meta = Object.entries(fields(result._meta)).filter(([key]) => !key.startsWith('io.modelcontextprotocol/'));
  const copy = canonical({ type: 'text', text: JSON.stringify(result.structuredContent) });
  const content = items(result.content).filter((block) => canonical(block) !== copy);
  const rest = [
    ...Object.entries(result).filter(([key]) => !ENVELOPE.includes(key)),
    ...(meta.length > 0 ? [['_meta', Object.fromEntries(meta)]] : []),
  ];
  const { type, text, ...more } = fields(content[0]);
  if (content.length === 1 && type === 'text' && rest.length + Object.keys(more).length === 0) return text;
  return { ...(content.length > 0 && { content }), ...Object.fromEntries(rest) };
}
