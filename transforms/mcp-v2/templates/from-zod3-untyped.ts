// The adapter for JavaScript, which needs none of the steps that `from-zod3.ts` takes for the compiler's sake.

import { z } from 'zod/v3';
import { zodToJsonSchema } from 'zod-to-json-schema';

type Schema = z.ZodTypeAny;

/**
 * Lets the MCP SDK take a zod 3 schema or shape, by adding the JSON Schema
 * that zod 4 would supply. Not needed once the schemas have moved to zod 4.
 */
export function fromZod3(given?: Schema | z.ZodRawShape) {
  if (!given) return undefined;
  const schema = '~standard' in given ? (given as Schema) : z.object(given);
  const convert = (pipeStrategy: 'input' | 'output') => () =>
    zodToJsonSchema(schema, { strictUnions: true, pipeStrategy });
  const jsonSchema = { input: convert('input'), output: convert('output') };
  return Object.assign(schema, {
    '~standard': { ...schema['~standard'], jsonSchema },
  });
}
