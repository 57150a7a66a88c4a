import type { Client } from 'mcp-sdk-v1/client/index.js';
import { expect, test } from 'vitest';
import { ALLOW_LIST } from '../../../../transforms/mcp-v2/zod/proof/allow-list.js';
import { type Schema, schemasFrom } from './schemas.js';
import { outcomeOf, worldsOf } from './worlds.js';

// `ZOD_SEED` and `ZOD_SCHEMAS` run it longer, as a change to the allow-list or a new zod calls for.
const schemas = schemasFrom(Number(process.env.ZOD_SEED ?? 1), Number(process.env.ZOD_SCHEMAS ?? 80));

test('the schemas use every construct of the allow-list', () => {
  const used = new Set(schemas.flatMap(({ uses }) => uses));
  expect(ALLOW_LIST.filter((construct) => !used.has(construct)).map(({ name }) => name)).toEqual([]);
});

/** Each schema is a tool's input and a prompt's argument, and an output where the allow-list has it as one. */
const registrations = ({ text, model }: Schema, index: number): string => `
server.registerTool('in${index}', { inputSchema: { f: ${text} } }, echo);
server.registerPrompt('p${index}', { argsSchema: { f: ${text} } }, (args) => ({ messages: [{ role: 'user', content: echo(args).content[0] }] }));
${model.inputOnly || text.includes('.default(') ? '' : `server.registerTool('out${index}', { inputSchema: { f: z.any().optional() }, outputSchema: { f: ${text} } }, (args) => ({ content: [], structuredContent: args }));`}`;

/** A JSON Schema in one spelling. Only what cannot matter to a client is left out. */
function meaningOf(schema: unknown, io: 'input' | 'output'): unknown {
  const {
    $schema: _,
    type,
    anyOf,
    properties,
    items,
    additionalProperties: more,
    propertyNames,
    required = [],
    ...rest
  } = Object(schema);
  const branches: unknown[] = anyOf ?? (Array.isArray(type) ? type.map((one) => ({ type: one })) : []);
  // An absent value is never met inside JSON.
  const met = branches.filter((branch) => !Object(branch).not).map((branch) => Object(meaningOf(branch, io)));
  const flat = met.flatMap((branch) => (Object.keys(branch).join() === 'anyOf' ? branch.anyOf : branch));
  const options = [...new Map(flat.map((branch) => [JSON.stringify(branch), branch])).values()];
  if (options.length > 0) return options.length === 1 ? { ...options[0], ...rest } : { anyOf: options, ...rest };
  if (type === 'array') return { type, items: meaningOf(items ?? {}, io), ...rest };
  if (type !== 'object') return { ...(type && { type }), ...rest };
  const fields = Object.entries(properties ?? {}).map(([key, field]) => [key, meaningOf(field, io)]);
  const { type: __, ...names } = propertyNames ?? {};
  // zod 3 advertised an object that drops other keys as refusing them. The calls show that both still take them.
  const others = more === false && io === 'input' ? true : (more ?? true);
  return {
    type,
    fields,
    required: [...required].sort(),
    names,
    others: others && meaningOf(others === true ? {} : others, io),
    ...rest,
  };
}

async function observe(client: Client) {
  const tools = new Map((await client.listTools()).tools.map((tool) => [tool.name, tool]));
  const { prompts } = await client.listPrompts();
  const seen = [];
  for (const [index, { text, values }] of schemas.entries()) {
    const output = tools.get(`out${index}`)?.outputSchema;
    const calls = [];
    for (const f of values.slice(0, 50)) {
      const sent = JSON.stringify({ f, extra: 1 });
      const inPrompt = typeof f === 'string' || f === undefined;
      calls.push({
        sent,
        input: await outcomeOf(client, `in${index}`, JSON.parse(sent)),
        output: output && (await outcomeOf(client, `out${index}`, JSON.parse(sent))),
        prompt:
          inPrompt &&
          (await client
            .getPrompt({ name: `p${index}`, arguments: JSON.parse(JSON.stringify({ f })) })
            .catch(() => 'refused')),
      });
    }
    const input = meaningOf(tools.get(`in${index}`)?.inputSchema, 'input');
    seen.push({ text, input, output: meaningOf(output, 'output'), prompt: prompts[index], calls });
  }
  return seen;
}

test('what is proven moves to zod 4, and is accepted, parsed and advertised as it was', async () => {
  const worlds = await worldsOf(schemas.map(registrations).join('\n'));
  expect(worlds.followUps).toEqual([]);
  expect(worlds.adapted).toBe(false);
  const [before, after] = [await observe(await worlds.before()), await observe(await worlds.migrated())];
  for (const [index, seen] of before.entries()) expect.soft(after[index], seen.text).toEqual(seen);
}, 600_000);
