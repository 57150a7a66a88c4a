import { typeValues } from '../kit/flow/types.js';
import { importsOf } from '../kit/imports/editor.js';
import { fileOf } from '../kit/source-file.js';
import type { Node } from '../kit/syntax.js';
import { SCOPE } from '../mcp/targets.js';
import { assertType } from './assertion.js';

/** Whether a type is the SDK's own for the result of a method, such as `CallTool`, or a promise of it. */
export function namesResult(type: Node, stem: string): boolean {
  const values = typeValues(fileOf(type).project.flow, type);
  return values.every((value) => value.kind === 'external' && value.path === `${stem}Result#`);
}

/** Asserts a whole handler, if the result that it declares, or that its wrapper gives it, is too wide for v2. */
export function assertHandler(handler: Node, stem: string): void {
  const file = fileOf(handler);
  const { oracle } = file.project;
  const { checker } = oracle.load();
  const returned = oracle.typeOf(handler)?.getCallSignatures()[0]?.getReturnType();
  const awaited = returned && checker.getAwaitedType(returned);
  const expected = oracle.exportedType(`${SCOPE}server`, `${stem}Result`);
  if (!awaited || !expected || checker.isTypeAssignableTo(awaited, expected)) return;

  const onClient = /^(CreateMessage|Elicit|ListRoots)$/.test(stem);
  const named = (name: string): string => importsOf(file).name(SCOPE + (onClient ? 'client' : 'server'), name, 'type');
  const context = named(onClient ? 'ClientContext' : 'ServerContext');
  const result = awaited === returned ? named(`${stem}Result`) : `Promise<${named(`${stem}Result`)}>`;
  assertType(handler, `(request: ${named(`${stem}Request`)}, ctx: ${context}) => ${result}`);
}
