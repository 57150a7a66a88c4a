import { annotationOf, is, type Node, within } from '../../kit/js/syntax/nodes.js';
import { pickedNameOf } from '../../kit/js/syntax/scope.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';

/** The classes and objects that a shipped file declares to be a `TaskStore`. */
export function ownStoresIn(file: SourceFile): Node[] {
  const namesStore = (type: Node | undefined): boolean =>
    is(type, 'TSTypeReference', 'TSExpressionWithTypeArguments') &&
    within(type, 'Identifier').some(
      (name) => name.end === type.end && (pickedNameOf(name) ?? name.name) === 'TaskStore',
    );
  if (isTestFile(file.path) || !file.text.includes('TaskStore')) return [];
  return [
    ...file.find('ClassDeclaration', 'ClassExpression').filter((node) => node.implements?.some(namesStore)),
    ...file
      .find('VariableDeclarator')
      .filter(({ id, init }) => is(init, 'ObjectExpression') && namesStore(annotationOf(id))),
  ];
}
