import { importsOf } from '../../kit/imports/editor.js';
import { defineRule } from '../../kit/rule.js';
import type { SourceFile } from '../../kit/source-file.js';
import type { Node } from '../../kit/syntax.js';
import { V1 } from '../../mcp/targets.js';
import { homeOf } from '../routing.js';
import { exportNameOf } from '../sdk.js';

export const typeArguments = defineRule({
  id: 'mcp-v2/type-arguments',
  title: '`Client` and `Server` take no type arguments',
  why: 'v1 listed custom requests, notifications and results as type arguments. v2 types a custom method by the schemas given with it.',
  before: 'new Client<Search, Progress, Hits>(info);',
  after: 'new Client(info);',
  run(file) {
    for (const node of file.find('NewExpression')) drop(file, node.callee, node.typeParameters);
    for (const node of file.find('TSTypeReference')) drop(file, node.typeName, node.typeParameters);
    for (const node of file.find('ClassDeclaration', 'ClassExpression'))
      drop(file, node.superClass, node.superTypeParameters);
  },
});

function drop(file: SourceFile, name: Node | null | undefined, list: Node | null | undefined): void {
  const generic = name && list && exportNameOf(name);
  if (!list) return;
  if (generic === 'Client' || generic === 'Server') file.replace(list, '');
  // `Protocol` is generic in its context now.
  const home = generic === 'Protocol' ? homeOf(file, `${V1}/shared/protocol`, 'Protocol') : undefined;
  if (home) file.replace(list, `<${importsOf(file).name(home.specifier, 'BaseContext', 'type')}>`);
}
