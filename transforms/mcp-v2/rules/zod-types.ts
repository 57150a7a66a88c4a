import { type Code, code } from '../../kit/edits.js';
import { typeValues } from '../../kit/js/analysis/flow/types.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { calleeName, is, type Node, type NodeOf } from '../../kit/js/syntax/nodes.js';
import { declarationOf } from '../../kit/js/syntax/scope.js';
import { fileOf, perFile, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { SCOPE } from '../../mcp/targets.js';
import { v1 } from '../sdk.js';
import { ADAPTER_TYPE, adapterName } from '../zod/adapter.js';
import { majorIn, zodTypeName } from '../zod/local-name.js';
import { zodPlan } from '../zod/plan.js';
import { kindOf, type SchemaSite } from '../zod/sites.js';
import { isSdkSchema, majorOfValue, pathOf, zodValues } from '../zod/values.js';
import { zodProviderOf } from '../zod/versions.js';
import { loopsOverUnlikeTools, wrappingOf } from '../zod/wrapping.js';

export const zodTypes = defineRule({
  id: 'mcp-v2/zod-types',
  title: 'Types follow the whole schema',
  why: "`ToolCallback` and `PromptCallback` take a schema's type where they took a shape's. `ShapeOutput` is gone, and zod 3's `z.infer` refuses the SDK's schemas.",
  before: 'const find: ToolCallback<typeof shape> = …',
  after: 'const find: ToolCallback<z.ZodObject<typeof shape>> = …',
  runOnProject(project, context) {
    for (const site of zodPlan(project).sites)
      if (wrappingOf(site) && loopsOverUnlikeTools(site)) assertCallback(context, site);
  },
  run(file, context) {
    for (const type of file.find('TSTypeReference')) {
      const argument = type.typeParameters?.params[0];
      if (!argument) continue;
      const name = v1.exportNameOf(type.typeName) ?? '';
      const isCallback = /^(Tool|Prompt)Callback$/.test(name);
      // The adapter's types are conditional on the same things as v1's, so generic code compiles as it did.
      const kept = (isCallback || name === 'ShapeOutput') && !is(argument, 'TSUndefinedKeyword') && adaptsAll(file);
      const helper = kept && adapterName(file, isCallback ? ADAPTER_TYPE : 'ShapeArgs', 'type');
      if (helper) context.edit(isCallback ? argument : type, code`${helper}<${argument}>`);
      else if (name === 'ShapeOutput') {
        const z = zodTypeName(file);
        context.edit(type, code`${z}.output<${objectType(file, argument)}>`);
      } else if (isCallback && isShape(file, argument)) {
        context.edit(argument, schemaType(file, argument));
      } else if (infersSdkSchema(file, type, argument)) context.edit(type, code`ReturnType<${argument}.parse>`);
    }
  },
});

/** Whether the schemas that a file's types are about go through the adapter. */
const adaptsAll = perFile((file): boolean => {
  const { project, path } = file;
  const { sites, adapted } = zodPlan(project);
  const provider = zodProviderOf(project, path);
  const own = sites.filter(
    ({ call, kind }) => kind !== 'ready' && zodProviderOf(project, fileOf(call).path) === provider,
  );
  return (
    own.length > 0 &&
    (majorIn(file) === 3 ? own.some((site) => adapted.has(site)) : own.every((site) => adapted.has(site)))
  );
});

const isShape = (file: SourceFile, type: Node): boolean =>
  is(type, 'TSTypeLiteral') || typeValues(file.project.flow, type).some((value) => kindOf(value) === 'shape');

/** What stands for a shape where v2 wants the type of a schema, or `undefined` for none. */
function schemaType(file: SourceFile, shape: Node): Code {
  const schema = objectType(file, shape);
  const constraint = typeParameterOf(shape)?.constraint;
  const optional = is(constraint, 'TSUnionType') && constraint.types.some((type) => is(type, 'TSUndefinedKeyword'));
  return optional
    ? code`${file.textOf(shape)} extends ${zodTypeName(file)}.ZodRawShape ? ${schema} : undefined`
    : schema;
}

function typeParameterOf(type: Node): NodeOf<'TSTypeParameter'> | undefined {
  const declaration =
    is(type, 'TSTypeReference') && is(type.typeName, 'Identifier') ? declarationOf(type.typeName) : undefined;
  return is(declaration, 'TSTypeParameter') ? declaration : undefined;
}

function assertCallback(context: RuleContext, { call }: SchemaSite): void {
  const [file, callback = call] = [fileOf(call), call.arguments.at(-1)];
  const name = /prompt/i.test(calleeName(call) ?? '') ? 'PromptCallback' : 'ToolCallback';
  const object = `${zodTypeName(file)}.ZodObject`;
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
