import * as core from '@modelcontextprotocol/core';
import { z } from 'zod';
import { v1Exports, v2Exports } from './declarations.js';

/** Where each v1 module's names are looked for, in order. `either` is `client` or `server`. The first match counts. */
const HOMES: readonly (readonly [module: RegExp, homes: readonly string[]])[] = [
  [/^client\/stdio$/, ['client/stdio']],
  [/^client\//, ['client']],
  [/^server\/stdio$/, ['server/stdio']],
  [/^server\/sse$/, ['server-legacy/sse']],
  [/^server\/streamableHttp$/, ['node', 'server']],
  [/^server\/(express|middleware\/)/, ['express']],
  [/^server\/auth\/types$/, ['either']],
  [/^server\/auth\/errors$/, ['server-legacy/auth']],
  [/^server\/auth\//, ['express', 'server-legacy/auth']],
  [/^server\/zod-/, ['either']],
  [/^server\//, ['server']],
  [/^validation\/ajv-provider$/, ['either/validators/ajv']],
  [/^validation\/cfworker-provider$/, ['either/validators/cf-worker']],
  [/./, ['core', 'either']],
];

/** By name, or by module and name where two modules export one name. */
const RENAMES: Readonly<Record<string, string>> = {
  McpError: 'ProtocolError',
  ErrorCode: 'ProtocolErrorCode',
  StreamableHTTPError: 'SdkHttpError',
  StreamableHTTPServerTransport: 'NodeStreamableHTTPServerTransport',
  JSONRPCError: 'JSONRPCErrorResponse',
  JSONRPCErrorSchema: 'JSONRPCErrorResponseSchema',
  isJSONRPCError: 'isJSONRPCErrorResponse',
  isJSONRPCResponse: 'isJSONRPCResultResponse',
  ResourceReference: 'ResourceTemplateReference',
  ResourceReferenceSchema: 'ResourceTemplateReferenceSchema',
  'types ResourceTemplate': 'ResourceTemplateType',
  AnySchema: 'StandardSchemaV1',
};

/** For each v1 module and export: `[type ]HOME[ NEW_NAME]`, or null where v2 has nothing in its place. */
export function routes(): Record<string, Record<string, string | null>> {
  const entries = (home: string): string[] =>
    home.startsWith('either') ? ['client', 'server'].map((side) => home.replace('either', side)) : [home];
  const v2 = v2Exports([...new Set(HOMES.flatMap(([, homes]) => homes.flatMap(entries)))]);
  const routeOf = (module: string, name: string): string | null => {
    const renamed = RENAMES[`${module} ${name}`] ?? RENAMES[name];
    const offers = (entry: string): boolean | undefined => v2.get(entry)?.get(renamed ?? name);
    const homes = HOMES.find(([pattern]) => pattern.test(module))?.[1] ?? [];
    const home = homes.find((candidate) => entries(candidate).every((entry) => offers(entry) !== undefined));
    return home ? [entries(home).every(offers) ? [] : 'type', home, renamed ?? []].flat().join(' ') : null;
  };
  return Object.fromEntries(
    [...v1Exports()].map(([module, names]) => [
      module,
      Object.fromEntries([...names.keys()].sort().map((name) => [name, routeOf(module, name)])),
    ]),
  );
}

/** The method that each request and notification schema stands for. */
export function methods(): Record<string, string> {
  return Object.fromEntries(
    Object.entries(core).flatMap(([name, schema]: [string, unknown]) => {
      const method: unknown = schema instanceof z.ZodObject ? schema.shape.method : undefined;
      return method instanceof z.ZodLiteral ? [[name, String(method.value)]] : [];
    }),
  );
}
