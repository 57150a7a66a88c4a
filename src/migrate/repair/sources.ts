import ts from 'typescript';
import { descendants } from '../../verify/checks/types/imports.js';
import { isConstAssertion } from './changes.js';
import type { Scene } from './repair.js';

export type Variable = ts.VariableDeclaration | ts.PropertyDeclaration;

const KEEPS_ELEMENTS = /^(?:filter|slice|sort|toSorted|reverse|toReversed)$/;
const CHOICES = [ts.SyntaxKind.QuestionQuestionToken, ts.SyntaxKind.BarBarToken];

export const isVariable = (node: ts.Node): node is Variable =>
  ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node);

export const hasBody = (node: ts.Node | undefined): node is ts.FunctionLikeDeclaration & { body: ts.Node } =>
  node !== undefined && ts.isFunctionLike(node) && 'body' in node && node.body !== undefined;

/** The nodes from which one takes its whole type, as far as the repository's own code shows. */
export function sourcesOf(node: ts.Node, { checker, isEditable }: Scene): readonly ts.Node[] {
  if (ts.isParenthesizedExpression(node) || ts.isAwaitExpression(node) || ts.isNonNullExpression(node))
    return [node.expression];
  if (ts.isSatisfiesExpression(node)) return [node.expression];
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (ts.isBinaryExpression(node)) return CHOICES.includes(node.operatorToken.kind) ? [node.left, node.right] : [];
  if (isVariable(node)) return node.type ? [] : valuesOf(node, checker);
  if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
    const { expression: receiver, name } = node.expression;
    if (node.expression.getText() === 'Promise.resolve') return node.arguments;
    if (KEEPS_ELEMENTS.test(name.text) && checker.isArrayLikeType(checker.getTypeAtLocation(receiver)))
      return [receiver];
  }
  if (!ts.isIdentifier(node) && !ts.isPropertyAccessExpression(node)) return [];

  const symbol = ts.isShorthandPropertyAssignment(node.parent)
    ? checker.getShorthandAssignmentValueSymbol(node.parent)
    : checker.getSymbolAtLocation(node);
  const declaration = (symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
    ?.valueDeclaration;
  if (!declaration || !isEditable(declaration)) return [];
  if (isVariable(declaration)) return declaration.type ? [] : [declaration];
  if (ts.isPropertyAssignment(declaration))
    return ts.findAncestor(declaration, isConstAssertion) ? [] : [declaration.initializer];
  return hasBody(declaration) ? [declaration] : [];
}

function valuesOf(variable: Variable, checker: ts.TypeChecker): ts.Node[] {
  if (variable.initializer) return [variable.initializer];
  const symbol = checker.getSymbolAtLocation(variable.name);
  return descendants(ts.findAncestor(variable, ts.isFunctionLike) ?? variable.getSourceFile())
    .filter(ts.isBinaryExpression)
    .filter(({ operatorToken, left }) => operatorToken.kind === ts.SyntaxKind.EqualsToken && ts.isIdentifier(left))
    .filter(({ left }) => checker.getSymbolAtLocation(left) === symbol)
    .map(({ right }) => right);
}

export function returnsOf({ body }: ts.FunctionLikeDeclaration & { body: ts.Node }): ts.Node[] {
  if (!ts.isBlock(body)) return [body];
  const found: ts.Node[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isReturnStatement(node) && node.expression) found.push(node.expression);
    else if (!ts.isFunctionLike(node)) node.forEachChild(visit);
  };
  visit(body);
  return found;
}

/**
 * The whole values that an error may be about, outermost first: an argument, a result or an initial value. The compiler
 * points into one, as far as the body of an arrow function.
 */
export function valuesAround(underlined: ts.Node): ts.Expression[] {
  const { parent } = underlined;
  // Where overloads fail on different arguments, the compiler underlines the callee. A callback is the usual cause.
  const callee = ts.isPropertyAccessExpression(parent) && parent.name === underlined ? parent : underlined;
  if (ts.isCallExpression(callee.parent) && callee.parent.expression === callee)
    return [...callee.parent.arguments].reverse();
  let node: ts.Node | undefined = underlined;
  if (ts.isReturnStatement(underlined)) node = underlined.expression;
  else if (isVariable(parent) && parent.name === underlined) node = parent.initializer;
  else if (ts.isBinaryExpression(parent) && parent.left === underlined) node = parent.right;
  else if (ts.isObjectLiteralElement(parent) || ts.isFunctionExpression(parent)) node = parent;

  const values: ts.Node[] = [];
  for (; node && isPart(node); node = node.parent) if (ts.isArrowFunction(node.parent)) values.push(node);
  return [...values, ...(node ? [node] : [])].filter(ts.isExpression).reverse();
}

const isPart = ({ parent: whole }: ts.Node): boolean =>
  ts.isObjectLiteralExpression(whole) ||
  ts.isPropertyAssignment(whole) ||
  ts.isArrayLiteralExpression(whole) ||
  ts.isSpreadElement(whole) ||
  ts.isParenthesizedExpression(whole) ||
  ts.isConditionalExpression(whole) ||
  ts.isArrowFunction(whole);
