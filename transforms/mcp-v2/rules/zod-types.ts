import { type Code, code } from '../../kit/edits.js';
import { typeValues } from '../../kit/flow/types.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf } from '../../kit/scope.js';
import type { SourceFile } from '../../kit/source-file.js';
import { is, type Node, type NodeOf } from '../../kit/syntax.js';
import { exportNameOf } from '../sdk.js';
import { ADAPTER_TYPE, adapterName } from '../zod/adapter.js';
import { majorIn, zodName } from '../zod/name.js';
import { zodPlan } from '../zod/plan.js';
import { kindOf } from '../zod/sites.js';
import { isSdkSchema, majorOfValue, pathOf, zodValues } from '../zod/values.js';

export const zodTypes = defineRule({
  id: 'mcp-v2/zod-types',
  title: 'Types follow the whole schema',
  why: "`ToolCallback` and `PromptCallback` take a schema's type where they took a shape's. `ShapeOutput` is gone, and zod 3's `z.infer` refuses the SDK's schemas.",
  before: 'const find: ToolCallback<typeof shape> = …',
  after: 'const find: ToolCallback<z.ZodObject<typeof shape>> = …',
  run(file) {
    if (!/(Tool|Prompt)Callback|zod-compat|Schema\b/.test(file.text)) return;
    for (const type of file.find('TSTypeReference')) {
      const [name = '', argument] = [exportNameOf(type.typeName), type.typeParameters?.params[0]];
      if (!argument) continue;
      if (name === 'ShapeOutput') {
        const z = zodName(file, majorIn(file));
        file.replace(type, code`${z}.output<${objectType(file, argument)}>`);
      } else if (/^(Tool|Prompt)Callback$/.test(name) && isShape(file, argument)) {
        const advertised = majorIn(file) === 3 ? adapterName(file, ADAPTER_TYPE, 'type') : undefined;
        const schema = objectType(file, argument);
        file.replace(argument, advertised ? code`${advertised}<${schema}>` : schema);
      } else if (infersSdkSchema(file, type, argument)) file.replace(type, code`ReturnType<${argument}.parse>`);
    }
  },
});

const isShape = (file: SourceFile, type: Node): boolean =>
  is(type, 'TSTypeLiteral') || typeValues(file.project.flow, type).some((value) => kindOf(value) === 'shape');

function objectType(file: SourceFile, shape: Node): Code {
  const z = zodName(file, majorIn(file));
  const name = is(shape, 'TSTypeReference') ? shape.typeName : undefined;
  const generic = is(name, 'Identifier') && is(declarationOf(name), 'TSTypeParameter');
  // zod 4's `object()` maps its shape's type, which the compiler cannot see through while the shape is generic.
  return generic && majorIn(file) === 4
    ? code`ReturnType<typeof ${z}.object<${shape}>>`
    : code`${z}.ZodObject<${shape}>`;
}

function infersSdkSchema(file: SourceFile, type: NodeOf<'TSTypeReference'>, argument: Node): boolean {
  if (!is(argument, 'TSTypeQuery') || zodPlan(file.project).moving.has(file)) return false;
  const infers = zodValues(type.typeName).some(
    (value) => /^(infer|output|TypeOf)$/.test(pathOf(value)) && majorOfValue(value, type) === 3,
  );
  return infers && file.project.flow.sources(argument.exprName).some(isSdkSchema);
}
