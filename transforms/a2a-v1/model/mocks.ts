import type TS from 'typescript';
import type { Value } from '../../kit/js/analysis/flow/values.js';
import { isInTest, writtenNodeOf } from '../../kit/js/analysis/origins.js';
import { isTestFile } from '../../kit/js/project/packages.js';
import {
  type Call,
  calleeName,
  FUNCTIONS,
  is,
  isCall,
  keyOf,
  type Node,
  parametersOf,
  receiverOf,
  returnsOf,
  stringOf,
  valueAt,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { markAsSdkValue } from './mark-literals.js';
import { fieldOf, isData, itemsOf, OTHER, type Shape, shapeOfKind, unique } from './schema.js';
import { programJsonIn, sdkLiteralOf, shapesOfValue } from './shapes.js';
import { describeType } from './types.js';
import { unfollowedIn } from './unfollowed-values.js';

// The test runner's types are not read, so a mock's results are typed here, from the function that it stands in for.

/** The type of the function behind `vi.mocked(f)`, `vi.spyOn(object, 'f')`, or a name declared as `Mock<F>`. */
function mockedType(mock: Node): TS.Type | undefined {
  const { typeChecker } = fileOf(mock).project;
  const { ts, checker } = typeChecker.load();
  if (isCall(mock)) {
    const [subject, key] = mock.arguments;
    const [name, receiver] = [calleeName(mock), receiverOf(mock)];
    if (name !== 'mocked' && name !== 'spyOn')
      return receiver && name?.startsWith('mock') ? mockedType(receiver) : undefined;
    const type = subject && typeChecker.typeOf(subject);
    const method = name === 'spyOn' ? type?.getProperty(stringOf(key) ?? '') : undefined;
    return method ? checker.getTypeOfSymbol(method) : type;
  }
  const node = typeChecker.nodeOf(mock);
  const declaration = node && checker.getSymbolAtLocation(node)?.valueDeclaration;
  const declared =
    declaration &&
    (ts.isVariableDeclaration(declaration) || ts.isParameter(declaration) || ts.isPropertySignature(declaration))
      ? declaration.type
      : undefined;
  const argument = declared && ts.isTypeReferenceNode(declared) ? declared.typeArguments?.[0] : undefined;
  return argument && checker.getTypeFromTypeNode(argument);
}

/** Marks what a test has a mock of one of the repository's own functions return or yield. */
export function markMockResults(call: Call): void {
  const [name = '', mock, [given]] = [calleeName(call), receiverOf(call), call.arguments];
  if (!mock || !given || !/^mock(Implementation|ReturnValue|ResolvedValue)(Once)?$/.test(name)) return;
  const { project } = fileOf(call);
  const [signature] = mockedType(mock)?.getCallSignatures() ?? [];
  const source = signature?.declaration?.getSourceFile();
  if (!signature || !source || project.typeChecker.pathOf(source) === undefined) return;
  const { shapes } = describeType(project, signature.getReturnType());
  if (!name.startsWith('mockImplementation')) return markAsSdkValue(given, shapes);
  for (const fn of project.flow.functions(given)) {
    for (const result of returnsOf(fn)) markAsSdkValue(result, shapes);
    for (const { argument, delegate } of within(fn, 'YieldExpression'))
      markAsSdkValue(argument, delegate ? shapes : itemsOf(shapes));
  }
}

/** Marks what a test in plain JavaScript passes where the program itself passes only the SDK's values. */
export function markTestDoubles(file: SourceFile): void {
  const { project } = file;
  const parameters = file.typed || isTestFile(file.path) ? [] : file.find(...FUNCTIONS).flatMap(parametersOf);
  for (const parameter of parameters) {
    const values = project.flow.sources(is(parameter, 'AssignmentPattern') ? parameter.left : parameter);
    const shapes = unique(values.flatMap((value) => shapesOfValue(project, value)));
    if (shapes.length === 0 || shapes.includes(OTHER)) continue;
    const doubles = (from: readonly Value[], wanted: readonly Shape[]): void => {
      for (const value of from) {
        const node = writtenNodeOf(value);
        if (!node || fileOf(node).typed || !isInTest(node) || !resembles(node, wanted)) continue;
        for (const { value: held } of within(node, 'ObjectProperty')) setAsideProgramData(held, wanted);
        markAsSdkValue(node, wanted);
      }
    };
    doubles(values, shapes);
    if (itemsOf(shapes).length > 0) doubles(project.flow.elements(values), itemsOf(shapes));
  }
}

/** A helper may be tested with any object, so a double has to have a shape's `kind`, or a field that holds another shape. */
function resembles(literal: Node, shapes: readonly Shape[]): boolean {
  if (!is(literal, 'ObjectExpression')) return false;
  const kind = shapeOfKind(stringOf(valueAt(literal, 'kind')));
  const holdsShape = (item: Node): boolean => fieldOf(shapes, keyOf(item) ?? '').some(isData);
  return kind ? shapes.includes(kind) : literal.properties.some(holdsShape);
}

/** What a test takes from the program, and the program never gives the SDK, may be JSON that it sends itself. */
function setAsideProgramData(node: Node, [shape = '']: readonly Shape[]): void {
  const { project } = fileOf(node);
  const values = project.flow.sources(node);
  for (const value of [...values, ...project.flow.elements(values)]) {
    const literal = writtenNodeOf(value);
    if (!literal || !shapeOfKind(stringOf(valueAt(literal, 'kind')))) continue;
    if (sdkLiteralOf(literal) || isInTest(literal)) continue;
    programJsonIn(project).add(literal);
    unfollowedIn(project).set(node, { cause: 'borrowed', shape });
  }
}
