import ts from 'typescript';

/** Whether two texts of a file compile to the same JavaScript, but for comments and for brackets that group nothing. */
export function emitsTheSame(file: ts.SourceFile, text: string, options: ts.CompilerOptions): boolean {
  const { verbatimModuleSyntax, experimentalDecorators, emitDecoratorMetadata } = options;
  const compilerOptions = {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleDetection: ts.ModuleDetectionKind.Force,
    jsx: ts.JsxEmit.Preserve,
    verbatimModuleSyntax,
    experimentalDecorators,
    emitDecoratorMetadata,
  };
  const fileName = file.fileName.replace(/\.d(\.[cm]?ts)$/, '$1');
  const outline = (source: string): string => {
    const { outputText } = ts.transpileModule(source, { compilerOptions, fileName });
    return outlineOf(ts.createSourceFile('out.jsx', outputText, ts.ScriptTarget.ESNext));
  };
  return outline(file.text) === outline(text);
}

function outlineOf(file: ts.SourceFile): string {
  const parts: unknown[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isParenthesizedExpression(node)) {
      visit(node.expression);
      return;
    }
    // The flags tell `let` from `const`, and `a?.b.c` from `(a?.b).c`.
    const flags = node.flags & (ts.NodeFlags.BlockScoped | ts.NodeFlags.OptionalChain);
    parts.push(node.kind, flags, 'operator' in node && node.operator, node !== file && 'text' in node && node.text);
    // A shorthand is spelt out to take a cast.
    if (ts.isShorthandPropertyAssignment(node)) {
      parts.splice(-4, 1, ts.SyntaxKind.PropertyAssignment);
      visit(node.name);
    }
    node.forEachChild(visit);
    parts.push('end');
  };
  visit(file);
  return JSON.stringify(parts);
}
