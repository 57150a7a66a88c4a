import { UriTemplate } from 'mcp-sdk-v1/shared/uriTemplate.js';
import { canonical, fields, items, type Json } from './json.js';
import type { Listed } from './listing.js';
import type { Requester } from './session.js';
import { inTime } from './time-limit.js';

/** What `McpServer` says for an argument that has no completer. A completer's answer has a `total`, even of 0. */
const NO_COMPLETER = canonical({ values: [], hasMore: false });
const MOST_ARGUMENTS = 200;

/**
 * Whether any argument may have a completer. From 1.12 to 1.24 every server with a prompt or a resource declared the
 * `completions` capability, which later releases do only for a completer.
 */
export async function mayComplete(request: Requester, { prompt, template }: Listed): Promise<boolean> {
  const ask = (ref: Json, name: unknown): Json => ({ ref, argument: { name, value: '' } });
  const questions = [
    ...prompt.flatMap((each) =>
      items(each.arguments).map((argument) => ask({ type: 'ref/prompt', name: each.name }, fields(argument).name)),
    ),
    ...template.flatMap(({ uriTemplate: uri }) =>
      (inTime(() => new UriTemplate(String(uri)).variableNames) ?? ['']).map((name) =>
        ask({ type: 'ref/resource', uri }, name),
      ),
    ),
  ];
  if (questions.length > MOST_ARGUMENTS) return true;
  for (const params of questions) {
    const reply = await request('completion/complete', params);
    if (canonical(fields(reply?.result).completion ?? null) !== NO_COMPLETER) return true;
  }
  return false;
}
