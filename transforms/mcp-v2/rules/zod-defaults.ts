import { objectsOf } from '../../kit/js/analysis/origins.js';
import { renameMember } from '../../kit/js/rewrite/lists.js';
import { defineRule } from '../../kit/js/rule.js';
import { type Call, calleeName, is, isMember, type Node, receiverOf } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { movingCalls } from '../zod/plan.js';
import { isZodAt, nestedIn, partsOf, zodPaths } from '../zod/values.js';

const CHANGES_INPUT = /^(transform|preprocess|pipe|trim|toLowerCase|toUpperCase)$/;
const LITERALS: Record<string, string> = {
  number: 'NumericLiteral',
  boolean: 'BooleanLiteral',
  string: 'StringLiteral',
};
const HAS_DEFAULT = /\.default\(\)(\.(describe|nullable)\(\))*$/;

export const zodDefaults = defineRule({
  id: 'mcp-v2/zod-defaults',
  title: 'Defaults work differently in zod 4',
  why: 'zod 4 returns a default without parsing it, so inner defaults and transforms are skipped; `.prefault()` is the old behaviour. It also fills in a default under `.optional()` and `.partial()`, where zod 3 left the key out.',
  before: 'z.object({ tries: z.number().default(3) }).default({})',
  after: 'z.object({ tries: z.number().default(3) }).prefault({})',
  runOnProject(project, context) {
    for (const call of movingCalls(project)) {
      const [name = '', receiver, { callee }] = [calleeName(call), receiverOf(call), call];
      if (!receiver || !isMember(callee)) continue;
      if (name === 'default' && isParsed(call, receiver)) renameMember(context, callee, 'prefault');
      if (/^(optional|nullish)$/.test(name) && isZodAt(call.arguments[0] ?? receiver, HAS_DEFAULT)) {
        const message =
          'zod 4 fills in this default when the key is left out; zod 3 left it `undefined`. If a missing key means "no change", remove `.default()`.';
        context.report(callee.property, 'check', message);
      }
      if (name === 'partial' && fieldsHaveDefaults(receiver)) {
        const message =
          "zod 4 fills in this object's defaults for keys that are left out, so an update would overwrite those fields. Build the partial schema from fields without `.default()`.";
        context.report(callee.property, 'check', message);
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

  if (coerced) return value?.type !== LITERALS[coerced] && (!fileOf(call).typed || coerced === 'date');
  if (is(value, 'ArrayExpression') && value.elements.length === 0) return false;
  if (own.every((path) => /^(string|number|boolean|enum|nativeEnum|literal)\(/.test(path))) return false;
  const inner = [...partsOf(schema).calls].map((part) => calleeName(part) ?? '');
  return inner.some((name) => CHANGES_INPUT.test(name) || name === 'default' || name === 'catch');
}

function fieldsHaveDefaults(object: Node): boolean {
  return [...partsOf(object).calls]
    .flatMap(nestedIn)
    .flatMap(objectsOf)
    .flatMap(({ properties }) => properties)
    .some((field) => is(field, 'ObjectProperty') && isZodAt(field.value, HAS_DEFAULT));
}
