import { typePathsOf } from '../../kit/js/analysis/origins.js';
import { assertType } from '../../kit/js/rewrite/expressions.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import type { RuleContext } from '../../kit/js/rule.js';
import type { Node } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { SCOPE } from '../../mcp/targets.js';

/** Whether a type is the SDK's own for the result of a method, such as `CallTool`, or a promise of it. */
export const namesResult = (type: Node, stem: string): boolean =>
  typePathsOf(type).every((path) => path === `${stem}Result#`);

/** Asserts a whole handler, if the result that it declares, or that its wrapper gives it, is too wide for v2. */
export function assertHandler(context: RuleContext, handler: Node, stem: string): void {
  const file = fileOf(handler);
  const { typeChecker } = file.project;
  const { checker } = typeChecker.load();
  const returned = typeChecker.typeOf(handler)?.getCallSignatures()[0]?.getReturnType();
  const awaited = returned && checker.getAwaitedType(returned);
  const expected = typeChecker.exportedType(`${SCOPE}server`, `${stem}Result`);
  if (!awaited || !expected || checker.isTypeAssignableTo(awaited, expected)) return;

  const onClient = /^(CreateMessage|Elicit|ListRoots)$/.test(stem);
  const named = (name: string): string => importsOf(file).name(SCOPE + (onClient ? 'client' : 'server'), name, 'type');
  const contextType = named(onClient ? 'ClientContext' : 'ServerContext');
  const result = awaited === returned ? named(`${stem}Result`) : `Promise<${named(`${stem}Result`)}>`;
  assertType(context, handler, `(request: ${named(`${stem}Request`)}, ctx: ${contextType}) => ${result}`);
}
