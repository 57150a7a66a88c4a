import { code } from '../../kit/edits.js';
import { objectCode } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp } from '../../kit/source-file.js';
import { isCall, keyOf, MEMBERS, type Node } from '../../kit/syntax.js';
import { zodName } from '../zod/name.js';
import { zodPlan } from '../zod/plan.js';
import { isData, pathOf, zodValues } from '../zod/values.js';

const FORCED = "These schemas mix with the SDK's, so they had to move to zod 4";

export const zodUnrepresentable = defineRule({
  id: 'mcp-v2/zod-unrepresentable',
  title: 'A field cannot be written as JSON Schema',
  why: "One date, bigint or class instance in a zod 4 schema fails `tools/list` for every tool. Such schemas normally stay on zod 3 behind an adapter, which is not possible when they nest the SDK's own.",
  before: 'due: z.coerce.date()',
  after: 'due: z.iso.datetime().pipe(z.coerce.date())',
  runOnProject(project) {
    for (const { kind, node, reason } of zodPlan(project).obstacles) {
      if (kind === 'unrepresentable')
        followUp(node, 'blocker', `${FORCED}, and ${reason}. Describe the JSON value, and convert it in the handler.`);
    }
  },
});

export const zodInternals = defineRule({
  id: 'mcp-v2/zod-internals',
  title: 'Code that depends on the insides of zod 3',
  why: '`_def`, `ZodTypeDef`, `.deepPartial()` and `.ip()` are gone from zod 4, and `zodToJsonSchema()` gives an empty schema for it.',
  before: 'zodToJsonSchema(Args)',
  after: "z.toJSONSchema(Args, { io: 'input', target: 'draft-7' })",
  runOnProject(project) {
    const { obstacles, moving } = zodPlan(project);
    for (const { kind, node, reason } of obstacles) {
      if (kind === 'unrepresentable' || (kind === 'converter' && replaceConverter(node))) continue;
      const cure = kind === 'converter' ? 'Use `z.toJSONSchema()`' : 'Rewrite this for zod 4';
      followUp(node, 'blocker', `${FORCED}, and ${reason}. ${cure}.`);
    }
    for (const member of [...moving].flatMap((file) => file.find(...MEMBERS))) {
      if (keyOf(member) !== 'description') continue;
      const mayBeWrapped = zodValues(member.object).some(
        (value) => !isData(value) && /#|\.describe\(\)\.(?!shape)|\.shape\b/.test(pathOf(value)),
      );
      if (mayBeWrapped)
        followUp(
          member.property,
          'check',
          'In zod 4 `.description` is `undefined` when `.optional()` or `.default()` follows `.describe()`. Call `.describe()` last, or unwrap the schema first.',
        );
    }
  },
});

function replaceConverter(call: Node): boolean {
  const [schema, options] = isCall(call) ? call.arguments : [];
  if (!schema || options) return false;
  const file = fileOf(call);
  const settings = objectCode(file, [`io: ${file.quote('input')}`, `target: ${file.quote('draft-7')}`]);
  file.replace(call, code`${zodName(file, 4)}.toJSONSchema(${schema}, ${settings})`);
  return true;
}
