import type TS from 'typescript';
import { fileOf } from '../../kit/source-file.js';
import { type Call, calleeName, isCall, type Node, receiverOf, returnsOf, stringOf, within } from '../../kit/syntax.js';
import { claim } from './claims.js';
import { itemsOf } from './schema.js';
import { describe } from './types.js';

// The test runner's types are not read, so a mock's results are typed here, from the function that it stands in for.

/** The type of the function behind `vi.mocked(f)`, `vi.spyOn(object, 'f')`, or a name declared as `Mock<F>`. */
function mockedType(mock: Node): TS.Type | undefined {
  const { oracle } = fileOf(mock).project;
  const { ts, checker } = oracle.load();
  if (isCall(mock)) {
    const [subject, key] = mock.arguments;
    const [name, receiver] = [calleeName(mock), receiverOf(mock)];
    if (name !== 'mocked' && name !== 'spyOn')
      return receiver && name?.startsWith('mock') ? mockedType(receiver) : undefined;
    const type = subject && oracle.typeOf(subject);
    const method = name === 'spyOn' ? type?.getProperty(stringOf(key) ?? '') : undefined;
    return method ? checker.getTypeOfSymbol(method) : type;
  }
  const node = oracle.nodeOf(mock);
  const declaration = node && checker.getSymbolAtLocation(node)?.valueDeclaration;
  const declared =
    declaration &&
    (ts.isVariableDeclaration(declaration) || ts.isParameter(declaration) || ts.isPropertySignature(declaration))
      ? declaration.type
      : undefined;
  const argument = declared && ts.isTypeReferenceNode(declared) ? declared.typeArguments?.[0] : undefined;
  return argument && checker.getTypeFromTypeNode(argument);
}

/** Claims what a test has a mock of one of the repository's own functions return or yield. */
export function claimMocked(call: Call): void {
  const [name = '', mock, [given]] = [calleeName(call), receiverOf(call), call.arguments];
  if (!mock || !given || !/^mock(Implementation|ReturnValue|ResolvedValue)(Once)?$/.test(name)) return;
  const { project } = fileOf(call);
  const [signature] = mockedType(mock)?.getCallSignatures() ?? [];
  const source = signature?.declaration?.getSourceFile();
  if (!signature || !source || project.oracle.pathOf(source) === undefined) return;
  const { shapes } = describe(project, signature.getReturnType());
  if (!name.startsWith('mockImplementation')) return claim(given, shapes);
  for (const fn of project.flow.functions(given)) {
    for (const result of returnsOf(fn)) claim(result, shapes);
    for (const { argument, delegate } of within(fn, 'YieldExpression'))
      claim(argument, delegate ? shapes : itemsOf(shapes));
  }
}
