import type {
  StandardSchemaV1,
  StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import { z } from 'zod/v3';
import { object, safeParseAsync, toJSONSchema, type ZodType } from 'zod/v4';
import { zodToJsonSchema } from 'zod-to-json-schema';

type Shape = Record<string, StandardSchemaV1>;
type Given = StandardSchemaV1 | Shape | undefined;
type Io = 'input' | 'output';
type Convertible = Parameters<typeof zodToJsonSchema>[0];
type Parsed =
  | { success: true; data: unknown }
  | { success: false; error: StandardSchemaV1.FailureResult };
type Parse = (value: unknown) => Promise<Parsed>;
type Convert = (io: Io) => object;

export type ShapeArgs<Fields extends Shape> = {
  [Key in keyof Fields]: StandardSchemaV1.InferOutput<Fields[Key]>;
};

export type ObjectArgs<Fields> = Fields extends z.ZodRawShape
  ? z.output<z.ZodObject<Fields>>
  : never;

export type Advertised<Schema> = Schema extends StandardSchemaV1
  ? StandardSchemaWithJSON<StandardSchemaV1.InferOutput<Schema>>
  : Schema extends Shape
    ? StandardSchemaWithJSON<ShapeArgs<Schema>>
    : undefined;

/**
 * Lets the MCP SDK take a zod 3 schema or shape, which it then validates and
 * advertises as v1 did. Not needed for a schema that has moved to zod 4.
 */
export function fromZod3<Schema extends Given>(
  given: Schema,
): Advertised<Schema> {
  if (!given) return undefined as Advertised<Schema>;
  const schema: object =
    '_def' in given ? given : z.object(given as z.ZodRawShape);
  const convert = (pipeStrategy: Io) =>
    zodToJsonSchema(schema as Convertible, {
      strictUnions: true,
      pipeStrategy,
    });
  const parse = (value: unknown) =>
    (schema as z.ZodTypeAny).safeParseAsync(value);
  return adapt(given, schema, parse, convert) as Advertised<Schema>;
}

/**
 * Has the MCP SDK treat a zod 4 schema or shape as v1 did: it is parsed once,
 * by this project's zod, and advertised as JSON Schema draft-07.
 */
export function fromZod4<Schema extends Given>(
  given: Schema,
): Advertised<Schema> {
  if (!given) return undefined as Advertised<Schema>;
  const schema = ('_zod' in given ? given : object(given)) as ZodType;
  const convert = (io: Io) => toJSONSchema(schema, { target: 'draft-7', io });
  const parse = (value: unknown) => safeParseAsync(schema, value);
  return adapt(given, schema, parse, convert) as Advertised<Schema>;
}

/** For a schema or shape that may be of either major of zod. */
export function fromZod<Schema extends Given>(
  given: Schema,
): Advertised<Schema> {
  const schemas: object[] =
    given && '~standard' in given ? [given] : Object.values(given ?? {});
  const isZod4 = schemas.some((schema) => '_zod' in schema);
  return isZod4 ? fromZod4(given) : fromZod3(given);
}

function adapt(given: object, schema: object, parse: Parse, convert: Convert) {
  // v1 advertised anything but an object with fields as taking any object.
  const hasFields = 'shape' in schema && Object.keys(given).length > 0;
  const advertise = (io: Io) => () =>
    hasFields ? convert(io) : { type: 'object', properties: {} };
  const standard = {
    version: 1,
    vendor: 'zod',
    // zod's own `validate` would run an async refinement twice.
    validate: async (value: unknown) => {
      const result = await parse(value);
      return result.success
        ? { value: result.data }
        : { issues: result.error.issues };
    },
    jsonSchema: { input: advertise('input'), output: advertise('output') },
  };
  Object.defineProperty(schema, '~standard', {
    value: standard,
    configurable: true,
  });
  // A shape keeps its own keys, for code that reads it back from a config.
  if (given === schema || 'shape' in given) return schema;
  const fields = { ...given };
  Object.setPrototypeOf(fields, schema);
  return fields;
}
