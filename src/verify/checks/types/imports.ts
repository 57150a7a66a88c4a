import ts from 'typescript';
import { asCode } from '../../../report/plain-text.js';

export interface ImportError {
  readonly node: ts.Node;
  readonly code: number;
  readonly message: string;
}

/** In a JavaScript file, each import of one of `libraries` that would fail or be undefined when it runs. */
export function importErrors(
  file: ts.SourceFile,
  program: ts.Program,
  host: ts.ModuleResolutionHost,
  libraries: readonly string[],
): ImportError[] {
  const checker = program.getTypeChecker();
  const errors: ImportError[] = [];
  const nodes = descendants(file);

  for (const specifier of nodes.filter(ts.isStringLiteralLike).filter(isSpecifier)) {
    const { text } = specifier;
    if (!libraries.some((name) => text === name || text.startsWith(`${name}/`))) continue;
    const module = checker.getSymbolAtLocation(specifier);
    if (!module) {
      if (ts.resolveModuleName(text, file.fileName, program.getCompilerOptions(), host).resolvedModule) continue;
      errors.push({ node: specifier, code: 2307, message: `The module ${asCode(text)} cannot be found.` });
    } else if (module.flags & ts.SymbolFlags.ValueModule && !module.exports?.has(ts.InternalSymbolName.ExportEquals)) {
      const values = checker.getTypeOfSymbol(module);
      for (const name of namesTaken(specifier, nodes, checker).filter((node) => !values.getProperty(node.text))) {
        errors.push({
          node: name,
          code: 2305,
          message: `${asCode(text)} exports no value named ${asCode(name.text)}.`,
        });
      }
    }
  }
  return errors;
}

export function descendants(root: ts.Node): ts.Node[] {
  const nodes = [root];
  for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
  return nodes;
}

export function isSpecifier({ parent }: ts.StringLiteralLike): boolean {
  if (ts.isCallExpression(parent)) return ['require', 'import'].includes(parent.expression.getText());
  return ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent);
}

function namesTaken({ parent }: ts.Node, nodes: readonly ts.Node[], checker: ts.TypeChecker): ts.Identifier[] {
  const fromWhole = (binding: ts.Node): ts.Node[] =>
    nodes
      .filter(ts.isPropertyAccessExpression)
      .filter(({ expression }) => ts.isIdentifier(expression) && expression.text === binding.getText())
      .filter(({ expression }) => checker.getSymbolAtLocation(expression) === checker.getSymbolAtLocation(binding))
      .map(({ name }) => name);
  const fromBinding = (binding: ts.Node | undefined): ts.Node[] => {
    if (!binding) return [];
    if (ts.isNamespaceImport(binding)) return fromWhole(binding.name);
    if (ts.isIdentifier(binding)) return fromWhole(binding);
    if (ts.isObjectBindingPattern(binding)) {
      return binding.elements
        .filter((element) => !element.dotDotDotToken)
        .map((element) => element.propertyName ?? element.name);
    }
    const isList = ts.isNamedImports(binding) || ts.isNamedExports(binding);
    return isList ? binding.elements.map((element) => element.propertyName ?? element.name) : [];
  };

  if (ts.isImportDeclaration(parent)) return fromBinding(parent.importClause?.namedBindings).filter(ts.isIdentifier);
  if (ts.isExportDeclaration(parent)) return fromBinding(parent.exportClause).filter(ts.isIdentifier);
  const isPromise = ts.isCallExpression(parent) && parent.expression.kind === ts.SyntaxKind.ImportKeyword;
  if (isPromise && !ts.isAwaitExpression(parent.parent)) return [];
  let user = isPromise ? parent.parent.parent : parent.parent;
  while (ts.isParenthesizedExpression(user)) user = user.parent;
  if (ts.isPropertyAccessExpression(user)) return [user.name].filter(ts.isIdentifier);
  return ts.isVariableDeclaration(user) ? fromBinding(user.name).filter(ts.isIdentifier) : [];
}
