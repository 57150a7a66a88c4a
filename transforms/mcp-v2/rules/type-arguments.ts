import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { CLASSES, closest, is, isNamed, type Node, type NodeOf, within } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { V1 } from '../../mcp/targets.js';
import { homeOf, sharedName } from '../imports/homes.js';
import { v1 } from '../sdk.js';

export const typeArguments = defineRule({
  id: 'mcp-v2/type-arguments',
  title: '`Client` and `Server` take no type arguments',
  why: 'v1 listed custom requests, notifications and results as type arguments. v2 types a custom method by the schemas given with it.',
  before: 'new Client<Search, Progress, Hits>(info);',
  after: 'new Client(info);',
  run(file, context) {
    const generics = [
      ...file.find('NewExpression').map((node) => [node.callee, node.typeParameters]),
      ...file.find('TSTypeReference').map((node) => [node.typeName, node.typeParameters]),
      ...file.find(...CLASSES).map((node) => [node.superClass, node.superTypeParameters]),
    ];
    for (const [name, list] of generics) {
      if (!name || !list) continue;
      const generic = v1.exportNameOf(name);
      if (generic === 'Client' || generic === 'Server') {
        context.edit(list, '');
        for (const inferred of within(list, 'TSInferType')) nameInferred(context, inferred, list);
      }
      // `Protocol` is generic in its context now.
      const home = generic === 'Protocol' ? homeOf(file, `${V1}/shared/protocol`, 'Protocol') : undefined;
      if (home) context.edit(list, `<${importsOf(file).name(home.specifier, 'BaseContext', 'type')}>`);
    }
  },
});

/** What was inferred from an argument is now always the SDK's own type. */
function nameInferred(context: RuleContext, inferred: NodeOf<'TSInferType'>, list: Node): void {
  const position = is(list, 'TSTypeParameterInstantiation') ? list.params.indexOf(inferred) : -1;
  const name = ['Request', 'Notification', 'Result'][position];
  const branch = closest(inferred, 'TSConditionalType')?.trueType;
  if (!name || !branch) return;
  for (const use of within(branch, 'TSTypeReference'))
    if (isNamed(use.typeName, inferred.typeParameter.name)) context.edit(use, sharedName(fileOf(use), name, 'type'));
}
