import { objectsOf } from '../../kit/js/analysis/origins.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { defineRule } from '../../kit/js/rule.js';
import {
  type Call,
  is,
  keyOf,
  type Node,
  receiverOf,
  stringOf,
  unwrap,
  valueAt,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject, propertiesNamed } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { SCOPE } from '../../mcp/targets.js';
import { v1 } from '../sdk.js';
import { addOption, hasOption } from '../transports/options.js';

const OPTION = 'jsonSchemaValidator';

export const schemaDialect = defineRule({
  id: 'mcp-v2/schema-dialect',
  title: "A client reads servers' output schemas as it did",
  why: "v1 checked a tool's result with draft-07, whatever its schema declared. v2 reads a schema that names no dialect as 2020-12, where a draft-07 tuple does not compile, and refuses one that names draft-04. A client that lists and calls the tools of other servers is given the validator that v1 had.",
  before: 'new Client(info);',
  after:
    'new Client(info, { jsonSchemaValidator: new AjvJsonSchemaValidator(addFormats(new Ajv({ strict: false, validateSchema: false }))) });',
  runOnProject(project, context) {
    const callsBy = (method: string): Call[] => project.moving.flatMap((file) => v1.callsTo(file, ['Client'], method));
    // v1 checked only the results of tools that it had listed.
    const [listing, calling] = ['listTools', 'callTool'].map((method) => new Set(callsBy(method).flatMap(clientsOf)));
    const isInMemory = ({ arguments: [transport] }: Call): boolean => v1.mayBe(transport, /^InMemoryTransport\b/);
    const local = new Set(callsBy('connect').filter(isInMemory).flatMap(clientsOf));
    const remote = new Set(
      callsBy('connect')
        .filter((call) => !isInMemory(call))
        .flatMap(clientsOf),
    );

    for (const client of project.moving.flatMap((file) => v1.constructions(file, 'Client'))) {
      const file = fileOf(client);
      if (!listing?.has(client) || !calling?.has(client) || hasOption(client.arguments[1], OPTION)) continue;
      const meetsOwnServer = isTestFile(file.path) || (local.has(client) && !remote.has(client));
      if (meetsOwnServer && !writesOtherDialect(project)) continue;
      const [validator, formats, ajv] = ['AjvJsonSchemaValidator', 'addFormats', 'Ajv'].map((name) =>
        importsOf(file).name(`${SCOPE}client/validators/ajv`, name),
      );
      const { pad } = file.style;
      const settings = `{${pad}strict: false, validateSchema: false${pad}}`;
      addOption(context, client, 1, `${OPTION}: new ${validator}(${formats}(new ${ajv}(${settings})))`);
    }
  },
});

const clientsOf = (call: Call): Node[] => v1.valuesOf(receiverOf(call) ?? call).flatMap(({ origin }) => origin ?? []);

/** Whether an output schema that is written by hand means something else to v2. */
const writesOtherDialect = perProject(({ parsed }): boolean =>
  parsed
    .flatMap((file) => propertiesNamed(file, 'outputSchema'))
    .flatMap(({ value }) => objectsOf(value))
    .some((schema) => {
      const dialect = stringOf(valueAt(schema, '$schema'));
      if (dialect !== undefined) return !/draft-0[67]/.test(dialect);
      return within(schema, 'ObjectProperty').some(
        (property) =>
          keyOf(property) === 'prefixItems' ||
          (keyOf(property) === 'items' && is(unwrap(property.value), 'ArrayExpression')),
      );
    }),
);
