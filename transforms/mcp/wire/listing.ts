import type { Difference, Observation } from '../../kit/wire.js';
import { canonical, fields, items, type Json } from './json.js';
import { schemaFacts } from './schema-facts.js';
import type { Requester } from './session.js';

const LISTS = [
  { noun: 'tool', capability: 'tools', method: 'tools/list', key: 'tools', id: 'name' },
  { noun: 'prompt', capability: 'prompts', method: 'prompts/list', key: 'prompts', id: 'name' },
  { noun: 'resource', capability: 'resources', method: 'resources/list', key: 'resources', id: 'uri' },
  {
    noun: 'template',
    capability: 'resources',
    method: 'resources/templates/list',
    key: 'resourceTemplates',
    id: 'uriTemplate',
  },
] as const;
const MOST_PAGES = 50;
const METHOD_NOT_FOUND = -32601;

/** A server's entries as it sent them. */
export interface Listed extends Readonly<Record<(typeof LISTS)[number]['noun'], readonly Json[]>> {
  /** The endpoint over HTTP; absent over stdio. */
  readonly path?: string;
  readonly capabilities: Json;
}

/** Everything that a server lists, as facts. `greeting` is the result of `initialize` or `server/discover`. */
export async function listEverything(request: Requester, greeting: Json, path?: string): Promise<Observation> {
  const lists: Record<string, Json[]> = {};
  const facts = new Map<string, string>();
  const [errors, counts]: [string[], string[]] = [[], []];
  const capabilities = fields(greeting.capabilities);
  for (const [name, details] of Object.entries(capabilities)) {
    facts.set(`capability ${name}`, '');
    if (fields(details).subscribe === true) facts.set(`capability ${name}: subscribe`, '');
  }
  if (typeof greeting.instructions === 'string' && greeting.instructions)
    facts.set('instructions', greeting.instructions);

  for (const { noun, method, key, id } of LISTS.filter(({ capability }) => capability in capabilities)) {
    const { entries, errors: own } = await listAll(request, method, key);
    errors.push(...own);
    lists[noun] = entries;
    for (const entry of entries) describe(entry, `${noun} ${entry[id]}`, facts);
    if (entries.length > 0) counts.push(`${entries.length} ${noun}${entries.length === 1 ? '' : 's'}`);
  }
  return {
    facts,
    faults: [],
    errors,
    summary: counts.join(', ') || 'it lists nothing',
    listed: { ...lists, capabilities, path },
  };
}

export async function listAll(
  request: Requester,
  method: string,
  key: string,
): Promise<{ entries: Json[]; errors: string[] }> {
  const [entries, errors]: [Json[], string[]] = [[], []];
  let cursor: unknown;
  for (let page = 0; page < MOST_PAGES && (page === 0 || cursor); page++) {
    const reply = await request(method, cursor ? { cursor } : {});
    if (!reply) errors.push(`no answer to ${method}`);
    else if (reply.error && reply.error.code !== METHOD_NOT_FOUND)
      errors.push(`${method} failed: ${reply.error.message}`);
    entries.push(...items(fields(reply?.result)[key]).map(fields));
    cursor = fields(reply?.result).nextCursor;
  }
  return { entries, errors };
}

export function listedIn({ listed }: Observation): Listed {
  const { path, capabilities, tool, prompt, resource, template } = fields(listed);
  const entries = (list: unknown): Json[] => items(list).map(fields);
  return {
    path: typeof path === 'string' ? path : undefined,
    capabilities: fields(capabilities),
    tool: entries(tool),
    prompt: entries(prompt),
    resource: entries(resource),
    template: entries(template),
  };
}

export async function compareListings(before: Observation, after: Observation): Promise<Difference[]> {
  return (await import('./input-limits.js')).changedLimits(listedIn(before), listedIn(after));
}

function describe(entry: Json, subject: string, facts: Map<string, string>): void {
  facts.set(subject, '');
  for (const key of ['name', 'title', 'description', 'mimeType']) {
    if (typeof entry[key] === 'string' && entry[key]) facts.set(`${subject}: ${key}`, entry[key]);
  }
  for (const group of ['annotations', '_meta']) {
    for (const [key, value] of Object.entries(fields(entry[group])))
      facts.set(`${subject}: ${group} ${key}`, canonical(value));
  }
  for (const argument of items(entry.arguments).map(fields)) {
    const at = `${subject}: argument ${argument.name}`;
    facts.set(at, '');
    if (argument.description) facts.set(`${at}: description`, String(argument.description));
    if (!argument.required) facts.set(`${at}: optional`, '');
  }
  if (entry.outputSchema) facts.set(`${subject}: output`, '');
  const input = schemaFacts(entry.inputSchema, `${subject}: input`, 'input');
  for (const [key, value] of [...input, ...schemaFacts(entry.outputSchema, `${subject}: output`, 'output')])
    facts.set(key, value);
}
