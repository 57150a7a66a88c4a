import { z } from 'zod/v3';
import { zodToJsonSchema } from 'zod-to-json-schema';

type Given = z.ZodTypeAny | z.ZodRawShape;
type Convertible = Parameters<typeof zodToJsonSchema>[0];
type Convert = () => Record<string, unknown>;

export type Advertised<Schema> = Schema & {
  '~standard': { jsonSchema: { input: Convert; output: Convert } };
};

const isSchema = (given: Given): given is z.ZodTypeAny => '~standard' in given;

/**
 * Lets the MCP SDK take a zod 3 schema or shape, by adding the JSON Schema
 * that zod 4 would supply. Not needed once the schemas have moved to zod 4.
 */
export function fromZod3<Schema extends z.ZodTypeAny>(
  schema: Schema,
): Advertised<Schema>;
export function fromZod3<Shape extends z.ZodRawShape>(
  shape: Shape,
): Advertised<z.ZodObject<Shape>>;
export function fromZod3(given: Given): Advertised<z.ZodTypeAny>;
export function fromZod3(given?: Given): Advertised<z.ZodTypeAny> | undefined;
export function fromZod3(given?: Given): Advertised<z.ZodTypeAny> | undefined {
  if (!given) return undefined;
  const schema: z.ZodTypeAny = isSchema(given) ? given : z.object(given);
  // The converter may see another copy of zod's types, too deep to compare.
  const source: object = schema;
  const convert = (pipeStrategy: 'input' | 'output') => () =>
    zodToJsonSchema(source as Convertible, {
      strictUnions: true,
      pipeStrategy,
    });
  const jsonSchema = { input: convert('input'), output: convert('output') };
  return Object.assign(schema, {
    '~standard': { ...schema['~standard'], jsonSchema },
  });
}
