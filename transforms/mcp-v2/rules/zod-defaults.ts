import { renameMember } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp } from '../../kit/source-file.js';
import { type Call, calleeName, is, isMember, type Node, receiverOf } from '../../kit/syntax.js';
import { movingCalls } from '../zod/plan.js';
import { isZodAt, nestedIn, partsOf, zodPaths } from '../zod/values.js';

const CHANGES_INPUT = /^(transform|preprocess|pipe|trim|toLowerCase|toUpperCase)$/;
const HAS_DEFAULT = /\.default\(\)(\.(describe|nullable)\(\))*$/;

export const zodDefaults = defineRule({
  id: 'mcp-v2/zod-defaults',
  title: 'Defaults work differently in zod 4',
  why: 'zod 4 returns a default without parsing it, so inner defaults and transforms are skipped; `.prefault()` is the old behaviour. It also fills in a default under `.optional()` and `.partial()`, where zod 3 left the key out.',
  before: 'z.object({ tries: z.number().default(3) }).default({})',
  after: 'z.object({ tries: z.number().default(3) }).prefault({})',
  runOnProject(project) {
    for (const call of movingCalls(project)) {
      const [name = '', receiver, { callee }] = [calleeName(call), receiverOf(call), call];
      if (!receiver || !isMember(callee)) continue;
      if (name === 'default' && isParsed(call, receiver)) renameMember(callee, 'prefault');
      if (/^(optional|nullish)$/.test(name) && isZodAt(call.arguments[0] ?? receiver, HAS_DEFAULT)) {
        const message =
          'zod 4 fills in this default when the key is left out; zod 3 left it `undefined`. If a missing key means "no change", remove `.default()`.';
        followUp(callee.property, 'check', message);
      }
      if (name === 'partial' && fieldsHaveDefaults(receiver)) {
        const message =
          "zod 4 fills in this object's defaults for keys that are left out, so an update would overwrite those fields. Build the partial schema from fields without `.default()`.";
        followUp(callee.property, 'check', message);
      }
    }
  },
});

/** Whether parsing the default could give something else than the default. */
function isParsed(call: Call, schema: Node): boolean {
  const [value] = call.arguments;
  const own = zodPaths(schema);
  if (own.some((path) => path.split(/\W+/).some((step) => CHANGES_INPUT.test(step)))) return true;
  const coerced = own.map((path) => /^coerce\.(\w+)/.exec(path)?.[1]).find(Boolean);
  const literals: Record<string, string> = {
    number: 'NumericLiteral',
    boolean: 'BooleanLiteral',
    string: 'StringLiteral',
  };
  if (coerced) return value?.type !== literals[coerced] && (!fileOf(call).typed || coerced === 'date');
  if (is(value, 'ArrayExpression') && value.elements.length === 0) return false;
  if (own.every((path) => /^(string|number|boolean|enum|nativeEnum|literal)\(/.test(path))) return false;
  const inner = [...partsOf(schema).calls].map((part) => calleeName(part) ?? '');
  return inner.some((name) => CHANGES_INPUT.test(name) || name === 'default' || name === 'catch');
}

function fieldsHaveDefaults(object: Node): boolean {
  const { flow } = fileOf(object).project;
  return [...partsOf(object).calls]
    .flatMap(nestedIn)
    .flatMap((shape) => flow.written(shape, 'ObjectExpression'))
    .flatMap(({ properties }) => properties)
    .some((field) => is(field, 'ObjectProperty') && isZodAt(field.value, HAS_DEFAULT));
}
