import ts from 'typescript';
import { membersOf } from './names.js';

const DEEPEST = 8;
const { Any, Unknown, Instantiable, Object: OBJECT, Intersection, NonPrimitive, Undefined, Null } = ts.TypeFlags;

/**
 * Whether a value of one type may well be of another, and only its type is too wide. It cannot if it lacks a property
 * or holds another kind of value. A cast would then hide a real fault.
 */
export function mayFit(checker: ts.TypeChecker, actual: ts.Type, expected: ts.Type, depth = 0): boolean {
  if (depth > DEEPEST || checker.isTypeAssignableTo(actual, expected)) return true;
  const fits = (given: ts.Type, wanted: ts.Type): boolean => mayFit(checker, given, wanted, depth + 1);
  if (actual.isUnion()) {
    const given = actual.types.filter(({ flags }) => !(flags & (Undefined | Null)));
    return given.some((member) => mayFit(checker, member, expected, depth));
  }
  if (expected.isUnion()) return membersOf(expected).some((member) => mayFit(checker, actual, member, depth));
  if ((actual.flags | expected.flags) & (Any | Unknown | Instantiable)) return true;
  if (actual.flags & NonPrimitive) return Boolean(expected.flags & (OBJECT | Intersection));
  if (!(actual.flags & (OBJECT | Intersection) && expected.flags & (OBJECT | Intersection)))
    return checker.isTypeAssignableTo(expected, actual);

  if (checker.isArrayLikeType(expected)) {
    const [given, wanted] = [actual.getNumberIndexType(), expected.getNumberIndexType()];
    return Boolean(given && wanted && fits(given, wanted));
  }
  const [[own], [asked]] = [actual.getCallSignatures(), expected.getCallSignatures()];
  if (asked) {
    const resultOf = (signature: ts.Signature): ts.Type =>
      checker.getAwaitedType(signature.getReturnType()) ?? signature.getReturnType();
    const takes = (parameter: ts.Symbol, index: number): boolean => {
      const passed = asked.parameters[index];
      return passed !== undefined && fits(checker.getTypeOfSymbol(passed), checker.getTypeOfSymbol(parameter));
    };
    return Boolean(own?.parameters.every(takes) && fits(resultOf(own), resultOf(asked)));
  }
  return expected.getProperties().every((property) => {
    const given = actual.getProperty(property.name);
    if (given) return fits(checker.getTypeOfSymbol(given), checker.getTypeOfSymbol(property));
    return Boolean(property.flags & ts.SymbolFlags.Optional || actual.getStringIndexType());
  });
}
