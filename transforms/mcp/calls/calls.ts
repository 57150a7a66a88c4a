import { UriTemplate } from 'mcp-sdk-v1/shared/uriTemplate.js';
import { fields, items, type Json } from '../wire/json.js';
import type { Listed } from '../wire/listing.js';
import { inTime } from '../wire/time-limit.js';
import { inputsFor } from './inputs.js';

export interface Call {
  readonly subject: string;
  readonly method: string;
  readonly params: Json;
  /** For a person. */
  readonly input: string;
}

const UNKNOWN = 'sdkshift-unknown';
const MOST_RESOURCES = 50;
const SEED = 1;

/** The calls of each subject, with a valid one first. */
export function callsBySubject({ capabilities, tool, prompt, resource, template }: Listed): Call[][] {
  const unknown = [
    ...('tools' in capabilities ? [byName('tool', UNKNOWN, {})] : []),
    ...('prompts' in capabilities ? [byName('prompt', UNKNOWN, {})] : []),
    ...('resources' in capabilities ? [read(`resource ${UNKNOWN}`, `${UNKNOWN}://a`)] : []),
    { subject: `method ${UNKNOWN}`, method: UNKNOWN, params: {}, input: '' },
  ];
  // v2 can read a resource whose address is not in normal form, which v1 listed and never found.
  const addresses = resource
    .map(({ uri }) => String(uri))
    .filter((uri) => URL.canParse(uri) && new URL(uri).href === uri);
  return [
    ...tool.map(({ name, inputSchema }) => inputsFor(inputSchema, SEED).map((input) => byName('tool', name, input))),
    ...prompt.map((each) => promptInputs(each).map((input) => byName('prompt', each.name, input))),
    ...addresses.slice(0, MOST_RESOURCES).map((uri) => [read(`resource ${uri}`, uri)]),
    ...template.map(({ uriTemplate }) =>
      expansionsOf(String(uriTemplate)).map((uri) => read(`template ${uriTemplate}`, uri)),
    ),
    ...unknown.map((call) => [call]),
  ].filter(({ length }) => length > 0);
}

function byName(noun: 'tool' | 'prompt', name: unknown, input: Json): Call {
  const method = noun === 'tool' ? 'tools/call' : 'prompts/get';
  return { subject: `${noun} ${name}`, method, params: { name, arguments: input }, input: JSON.stringify(input) };
}

function read(subject: string, uri: string): Call {
  return { subject, method: 'resources/read', params: { uri }, input: subject.endsWith(uri) ? '' : uri };
}

/** The protocol itself takes nothing but text for a prompt. */
function promptInputs(prompt: Json): Json[] {
  const listed = items(prompt.arguments).map(fields);
  const schema = {
    type: 'object',
    properties: Object.fromEntries(listed.map(({ name }) => [name, { type: 'string' }])),
    required: listed.filter(({ required }) => required).map(({ name }) => name),
  };
  const isText = (value: unknown): boolean => value === undefined || typeof value === 'string';
  return inputsFor(schema, SEED).filter((input) => Object.values(input).every(isText));
}

function expansionsOf(text: string): string[] {
  const expanded = inTime(() => {
    const template = new UriTemplate(text);
    const all = (value: string): Record<string, string> =>
      Object.fromEntries(template.variableNames.map((name) => [name, value]));
    return ['abc', '1'].map((value) => template.expand(all(value)));
  });
  return [...new Set(expanded)].filter((uri) => URL.canParse(uri));
}
