import ts from 'typescript';
import { isJavaScript } from '../../verify/checks/types/job.js';
import { type Import, spelled } from './imports.js';
import type { Name } from './names.js';

export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** Among edits at one offset, the lowest comes first. */
  readonly order?: number;
}

/** What is done to one node. */
export interface Change {
  readonly node: ts.Node;
  readonly edits: readonly Edit[];
  readonly imports: readonly Import[];
  /** Names that it takes out, whose import may then be unused. */
  readonly dropped?: readonly string[];
  readonly isCast?: boolean;
}

export const isConstAssertion = (node: ts.Node): node is ts.AsExpression =>
  ts.isAsExpression(node) && ts.isConstTypeReference(node.type);

export const asConst = (node: ts.Node): Change => ({ node, edits: assertion(node, 'const'), imports: [] });

export function withoutConst(node: ts.AsExpression): Change {
  return { node, edits: [{ start: node.expression.end, end: node.end, text: '' }], imports: [] };
}

export function cast(node: ts.Node, name: Name): Change {
  const { text, imports } = spelled(name, node.getSourceFile());
  return { node, edits: assertion(node, text), imports, isCast: true };
}

/** Gives a variable its type, or a function its result's. */
export function annotation(
  node: ts.SignatureDeclaration | ts.VariableDeclaration | ts.PropertyDeclaration,
  name: Name,
): Change | undefined {
  if (isJavaScript(node.getSourceFile().fileName)) return undefined;
  const { text, imports } = spelled(name, node.getSourceFile());
  if (node.type) {
    const edits = [{ start: node.type.getStart(), end: node.type.end, text }];
    return { node, edits, imports, dropped: namesIn(node.type) };
  }
  if (!ts.isFunctionLike(node)) return { node, edits: [insertion(node.name.end, `: ${text}`)], imports };
  const close = node.getChildren().find(({ kind }) => kind === ts.SyntaxKind.CloseParenToken);
  if (close) return { node, edits: [insertion(close.end, `: ${text}`)], imports };
  const [only] = node.parameters;
  return only && { node, edits: [insertion(only.getStart(), '('), insertion(only.end, `): ${text}`)], imports };
}

export function constraint(node: ts.TypeParameterDeclaration, name: Name): Change {
  const { text, imports } = spelled(name, node.getSourceFile());
  const edits = [{ start: node.name.end, end: (node.constraint ?? node.name).end, text: ` extends ${text}` }];
  return { node, edits, imports, dropped: namesIn(node.constraint) };
}

const namesIn = (type: ts.Node | undefined): string[] => type?.getText().match(/[\w$]+/g) ?? [];

const insertion = (at: number, text: string, order?: number): Edit => ({ start: at, end: at, text, order });

function assertion(node: ts.Node, type: string): Edit[] {
  // Of two that start together the outer opens first, and of two that end together the inner closes first.
  const around = (open: string, close: string): Edit[] => [
    insertion(node.getStart(), open, -node.end),
    insertion(node.end, close, -node.getStart()),
  ];
  if (isJavaScript(node.getSourceFile().fileName)) return around(`/** @type {${type}} */ (`, ')');
  if (ts.isShorthandPropertyAssignment(node.parent)) return around('', `: ${node.getText()} as ${type}`);
  const [open, close] = ts.isLeftHandSideExpression(node) || ts.isPrefixUnaryExpression(node) ? ['', ''] : ['(', ')'];
  const { parent } = node;
  const isOperand =
    ts.isBinaryExpression(parent) ||
    ts.isSpreadElement(parent) ||
    ts.isAwaitExpression(parent) ||
    ts.isNonNullExpression(parent) ||
    ((ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent)) && parent.expression === node);
  const isAssigned = ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return isOperand && !isAssigned ? around(`(${open}`, `${close} as ${type})`) : around(open, `${close} as ${type}`);
}
