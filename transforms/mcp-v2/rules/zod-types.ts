import { type Code, code } from '../../kit/edits.js';
import { typeValues } from '../../kit/js/analysis/flow/types.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { calleeName, is, type Node, type NodeOf } from '../../kit/js/syntax/nodes.js';
import { declarationOf } from '../../kit/js/syntax/scope.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { SCOPE } from '../../mcp/targets.js';
import { v1 } from '../sdk.js';
import { ADAPTER_TYPE, adapterName } from '../zod/adapter.js';
import { majorIn, zodTypeName } from '../zod/local-name.js';
import { zodPlan } from '../zod/plan.js';
import { kindOf, type SchemaSite } from '../zod/sites.js';
import { isSdkSchema, majorOfValue, pathOf, zodValues } from '../zod/values.js';
import { loopsOverUnlikeTools, staysRaw } from '../zod/wrapping.js';

export const zodTypes = defineRule({
  id: 'mcp-v2/zod-types',
  title: 'Types follow the whole schema',
  why: "`ToolCallback` and `PromptCallback` take a schema's type where they took a shape's. `ShapeOutput` is gone, and zod 3's `z.infer` refuses the SDK's schemas.",
  before: 'const find: ToolCallback<typeof shape> = …',
  after: 'const find: ToolCallback<z.ZodObject<typeof shape>> = …',
  runOnProject(project, context) {
    for (const site of zodPlan(project).sites)
      if (loopsOverUnlikeTools(site) && !staysRaw(site)) assertCallback(context, site);
  },
  run(file, context) {
    for (const type of file.find('TSTypeReference')) {
      const argument = type.typeParameters?.params[0];
      if (!argument) continue;
      const name = v1.exportNameOf(type.typeName) ?? '';
      if (name === 'ShapeOutput') {
        const z = zodTypeName(file);
        context.edit(type, code`${z}.output<${objectType(file, argument)}>`);
      } else if (/^(Tool|Prompt)Callback$/.test(name) && isShape(file, argument)) {
        context.edit(argument, schemaType(file, argument));
      } else if (infersSdkSchema(file, type, argument)) context.edit(type, code`ReturnType<${argument}.parse>`);
    }
  },
});

const isShape = (file: SourceFile, type: Node): boolean =>
  is(type, 'TSTypeLiteral') || typeValues(file.project.flow, type).some((value) => kindOf(value) === 'shape');

/** What stands for a shape where v2 wants the type of a schema, or `undefined` for none. */
function schemaType(file: SourceFile, shape: Node): Code {
  const schema = wrapInAdapterType(file, objectType(file, shape));
  const constraint = typeParameterOf(shape)?.constraint;
  const optional = is(constraint, 'TSUnionType') && constraint.types.some((type) => is(type, 'TSUndefinedKeyword'));
  return optional
    ? code`${file.textOf(shape)} extends ${zodTypeName(file)}.ZodRawShape ? ${schema} : undefined`
    : schema;
}

function wrapInAdapterType(file: SourceFile, schema: Code): Code {
  const name = majorIn(file) === 3 ? adapterName(file, ADAPTER_TYPE, 'type') : undefined;
  return name ? code`${name}<${schema}>` : schema;
}

function typeParameterOf(type: Node): NodeOf<'TSTypeParameter'> | undefined {
  const declaration =
    is(type, 'TSTypeReference') && is(type.typeName, 'Identifier') ? declarationOf(type.typeName) : undefined;
  return is(declaration, 'TSTypeParameter') ? declaration : undefined;
}

function assertCallback(context: RuleContext, { call }: SchemaSite): void {
  const [file, callback = call] = [fileOf(call), call.arguments.at(-1)];
  const name = /prompt/i.test(calleeName(call) ?? '') ? 'PromptCallback' : 'ToolCallback';
  const object = wrapInAdapterType(file, `${zodTypeName(file)}.${majorIn(file) === 3 ? 'AnyZodObject' : 'ZodObject'}`);
  context.edit(callback, ['', callback, code` as ${importsOf(file).name(`${SCOPE}server`, name, 'type')}<${object}>`]);
}

function objectType(file: SourceFile, shape: Node): Code {
  const z = zodTypeName(file);
  // zod 4's `object()` maps its shape's type, which the compiler cannot see through while the shape is generic.
  return typeParameterOf(shape) && majorIn(file) === 4
    ? code`ReturnType<typeof ${z}.object<${shape}>>`
    : code`${z}.ZodObject<${shape}>`;
}

function infersSdkSchema(file: SourceFile, type: NodeOf<'TSTypeReference'>, argument: Node): boolean {
  if (!is(argument, 'TSTypeQuery') || zodPlan(file.project).moving.has(file)) return false;
  const infers = zodValues(type.typeName).some(
    (value) => /^(infer|output|TypeOf)$/.test(pathOf(value)) && majorOfValue(value, type) === 3,
  );
  return infers && sourcesOf(argument.exprName).some(isSdkSchema);
}
