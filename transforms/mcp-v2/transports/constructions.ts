import { basesOf } from '../../kit/js/analysis/flow/members.js';
import { type Call, CLASSES, closest, is, type Node, type NodeOf } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { v1, v1PathOf } from '../sdk.js';

type Class = NodeOf<(typeof CLASSES)[number]>;

const hasConstructor = ({ body }: Class): boolean =>
  body.body.some((member) => is(member, 'ClassMethod') && member.kind === 'constructor');

/** The calls whose arguments go straight to the constructor of an SDK class: `new` of it or of an heir, and `super()`. */
export function constructorCalls(file: SourceFile, ...names: string[]): Call[] {
  const reaches = (callee: Node | null | undefined): boolean => {
    if (!callee) return false;
    if (v1.pathsOf(callee).some((path) => names.includes(path))) return true;
    const { flow } = fileOf(callee).project;
    return flow.written(callee, ...CLASSES).some((heir) => {
      const bases = basesOf(flow, heir);
      const between = bases.flatMap((base) => (base.kind === 'instance' ? [base.node] : []));
      return (
        ![heir, ...between].some(hasConstructor) && bases.some((base) => names.includes(v1PathOf(base).slice(0, -1)))
      );
    });
  };
  return file.calls.filter((call) =>
    is(call.callee, 'Super')
      ? reaches(closest(call, ...CLASSES)?.superClass)
      : is(call, 'NewExpression') && reaches(call.callee),
  );
}
