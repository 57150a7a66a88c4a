import { createRequire } from 'node:module';
import type TypeScript from 'typescript';
import { endOf, type Span, startOf } from '../../kit/edits.js';
import { is, parentOf } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';

/** A template without the types inside its statements. The compiler would do this too, but lose the layout. */
export function withoutTypes(file: SourceFile): string {
  const remove = (span: Span): void => file.edits.replace(span, '');
  for (const node of file.find('TSTypeAnnotation', 'TSTypeParameterDeclaration', 'TSTypeParameterInstantiation')) {
    const optional = file.text[startOf(node) - 1] === '?';
    remove({ start: startOf(node) - Number(optional), end: node.end });
  }
  for (const node of file.find('TSAsExpression')) {
    const parent = parentOf(node);
    const needsParentheses =
      is(node.expression, 'ObjectExpression') && is(parentOf(parent ?? node), 'ArrowFunctionExpression');
    file.edits.replace(is(parent, 'ParenthesizedExpression') && !needsParentheses ? parent : node, node.expression);
  }
  for (const { readonly, start, key } of file.find('ClassProperty')) if (readonly) remove({ start, end: key.start });
  for (const node of file.find('ClassDeclaration'))
    if (node.implements?.length)
      remove({ start: endOf(node.superClass ?? node.id ?? node), end: startOf(node.body) - 1 });
  for (const node of file.find('TSInterfaceDeclaration', 'TSTypeAliasDeclaration')) {
    const parent = parentOf(node);
    remove(is(parent, 'ExportNamedDeclaration') ? parent : node);
  }
  return file.edits.render().text;
}

/** The `.d.ts` of a typed module. Few repositories need one, so the compiler loads here. */
export function declarationsOf(text: string): string {
  const ts: typeof TypeScript = createRequire(import.meta.url)('typescript');
  return ts.transpileDeclaration(text, { compilerOptions: { newLine: ts.NewLineKind.LineFeed } }).outputText;
}
