import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import { HttpError, type Route } from './http.js';

interface Parameter {
  name: string;
  in: string;
  required?: boolean;
  schema: object;
}
interface Operation {
  parameters?: Parameter[];
  requestBody?: { required?: boolean; content: Record<string, { schema: object }> };
  'x-github': { enabledForGitHubApps: boolean };
}
export interface Endpoint {
  route: Route;
  pattern: RegExp;
  operation: Operation;
}

const MULTI_SEGMENT = new Set(['ref', 'path', 'basehead', 'tree_sha', 'branch']);
const options = { strict: false, validateFormats: false, validateSchema: false };
const bodies = new Ajv(options);
const parameters = new Ajv({ ...options, coerceTypes: 'array' });
const parameterSchemas = new WeakMap<Operation, object>();

/** Pairs each route with its part of GitHub's description. The rest of its 13 MB is let go. */
export function describe(routes: readonly Route[]): Endpoint[] {
  const file = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json');
  const description = JSON.parse(readFileSync(file, 'utf8'));
  const inline = (_key: string, value: { $ref?: string; nullable?: boolean; type?: string } | null): unknown => {
    // Ajv reads `nullable` only beside `type`.
    if (value?.nullable && !value.type) return { anyOf: [{ type: 'null' }, { ...value, nullable: undefined }] };
    const [, , section = '', name = ''] = value?.$ref?.split('/') ?? [];
    return name ? description.components[section][name] : value;
  };

  const endpoints = routes.map((route) => {
    const [method = '', path = ''] = route.endpoint.split(' ');
    const whole = description.paths[path]?.[method.toLowerCase()];
    if (!whole) throw new Error(`GitHub has no ${route.endpoint}`);
    const source = route.endpoint.replace(
      /\{(\w+)\}/g,
      (_, name) => `(?<${name}>${MULTI_SEGMENT.has(name) ? '.*' : '[^/]+'})`,
    );
    const operation = JSON.parse(JSON.stringify({ ...whole, responses: undefined }, inline));
    return { route, pattern: new RegExp(`^${source}$`), operation };
  });
  // `/issues/comments` must be tried before `/issues/{issue_number}`, and `/{ref}/check-runs` before `/{ref}`.
  const literalLength = ({ route }: Endpoint): number => route.endpoint.replace(/\{\w+\}/g, '').length;
  return endpoints.sort((a, b) => literalLength(b) - literalLength(a));
}

export function checkRequest(operation: Operation, values: Record<string, string>, body: unknown): void {
  const declared = operation.parameters ?? [];
  const schema = parameterSchemas.get(operation) ?? {
    properties: Object.fromEntries(declared.map(({ name, schema }) => [name, schema])),
    required: declared.filter(({ required }) => required).map(({ name }) => name),
  };
  parameterSchemas.set(operation, schema);
  check(parameters, schema, { ...values });

  const bodySchema = operation.requestBody?.content['application/json']?.schema;
  if (bodySchema && (body !== undefined || operation.requestBody?.required)) check(bodies, bodySchema, body);
}

function check(ajv: Ajv, schema: object, value: unknown): void {
  if (!ajv.validate(schema, value)) throw new HttpError(422, `Invalid request.\n\n${ajv.errorsText()}`);
}
