import ts from 'typescript';
import { isTestFile } from '../../../../transforms/kit/migration.js';
import { nodeAt } from './node-at.js';
import type { Folder } from './units.js';

const NO_MODULE = [2307];
const NO_EXPORT = [1192, 2305, 2459, 2460, 2613, 2614, 2724];
const NO_VALUE = [1361, 1362, 2304, 2552, 2693];
const NO_PROPERTY = [2339, 2551];
const WRONG_CALL = [2348, 2349, 2351, 2554, 2555, 2575];
const WRONG_VALUE = [2322, 2345, 2769];

/** Whether an error means that the code also fails when it runs, as it does where a method or an export is gone. */
export function breaksAtRunTime(diagnostic: ts.Diagnostic, checker: ts.TypeChecker, { local }: Folder): boolean {
  const { code, file, start = 0, length = 0 } = diagnostic;
  if (!file) return false;
  const node = nodeAt(file, start, length);
  if (ts.findAncestor(node, isErased)) return false;
  if ([...NO_MODULE, ...NO_EXPORT, ...NO_VALUE].includes(code)) return true;
  // A test's doubles are not what their types say, and running it tells more.
  if (isTestFile(local(file.fileName))) return false;
  if (NO_PROPERTY.includes(code) && ts.isPropertyAccessExpression(node.parent)) {
    const type = checker.getTypeAtLocation(node.parent.expression);
    return !type.isUnion() || !type.types.some((member) => member.getProperty(node.getText()));
  }
  return WRONG_CALL.includes(code) || (WRONG_VALUE.includes(code) && isOtherKind(node, checker));
}

function isErased(node: ts.Node): boolean {
  if (ts.isImportDeclaration(node)) return node.importClause?.isTypeOnly ?? false;
  return ts.isTypeOnlyImportOrExportDeclaration(node) || ts.isPartOfTypeNode(node);
}

/** Whether a value is a string where a number is wanted, an object where a string is, and so on. */
function isOtherKind(underlined: ts.Node, checker: ts.TypeChecker): boolean {
  const { parent } = underlined;
  const isName = (ts.isPropertyAssignment(parent) || ts.isVariableDeclaration(parent)) && parent.name === underlined;
  const node = (isName && parent.initializer) || underlined;
  const expected = ts.isExpression(node) && checker.getContextualType(node);
  if (!expected) return false;
  const kindsOf = (type: ts.Type): number[] => {
    const { StringLike, NumberLike, BooleanLike, Object: object, Intersection } = ts.TypeFlags;
    const members = type.isUnion() ? type.types : [type];
    return [StringLike, NumberLike, BooleanLike, object | Intersection].filter((kind) =>
      members.some(({ flags }) => flags & kind),
    );
  };
  const [given, wanted] = [kindsOf(checker.getTypeAtLocation(node)), kindsOf(expected)];
  return given.length > 0 && wanted.length > 0 && !given.some((kind) => wanted.includes(kind));
}
