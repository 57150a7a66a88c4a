import { functionsOf } from '../../kit/js/analysis/origins.js';
import { packageNameOf } from '../../kit/js/project/resolve.js';
import { type Call, calleeName, type FunctionNode, is, isCall, returnsOf, unwrap } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { isZod } from '../../mcp/registration.js';
import type { Doubt } from './proof/doubts.js';
import { placeOf, type SchemaSite } from './sites.js';
import { pathOf } from './values.js';
import { ZOD } from './versions.js';

const RUNS_CODE = /^(refine|superRefine|check|transform|preprocess|custom)$/;
const MAKES_NO_OBJECT =
  /(^(union|discriminatedUnion|intersection|record|preprocess|lazy|pipe)|\.(transform|pipe|or|and|optional|default))\(\)(\.(describe|meta|refine|superRefine)\(\))*$/;

/** Why v2 would treat a zod 4 schema otherwise than v1 did, on the very same zod. */
export function whyV2Differs(site: SchemaSite): Doubt | undefined {
  const calls = [...site.parts.calls];
  const node = placeOf(site);
  const tuple = calls.find((call) => calleeName(call) === 'tuple');
  if (tuple) return { node: tuple, reason: 'v2 would advertise this tuple in a dialect that v1 clients misread' };
  const waits = calls.find(
    (call) => RUNS_CODE.test(calleeName(call) ?? '') && callbacksOf(call).some((fn) => isAsync(fn)),
  );
  if (waits) return { node: waits, reason: 'v2 would run this async function twice for each call' };
  if (site.values.some((value) => isZod(value) && MAKES_NO_OBJECT.test(pathOf(value))))
    return { node, reason: 'v1 advertised a schema that is not an object as taking any object, and v2 would not' };
  const [supplier] = foreignSuppliersOf(site);
  if (supplier)
    return { node, reason: `a schema here comes from \`${supplier}\`, which may build it with another zod` };
  return site.traced ? undefined : { node, reason: 'where this one is made cannot be told from the code' };
}

/** The packages that supply a part and do not take their zod from this one. */
export function foreignSuppliersOf({ call, parts }: SchemaSite): string[] {
  const { project, path } = fileOf(call);
  return [...parts.suppliers].filter((specifier) => {
    const dependency = project.dependencyOf(path, packageNameOf(specifier));
    return dependency?.aliasOf !== ZOD && dependency?.peers?.zod === undefined;
  });
}

const callbacksOf = (call: Call): FunctionNode[] => call.arguments.slice(0, 1).flatMap(functionsOf);

function isAsync(fn: FunctionNode, seen = new Set<FunctionNode>()): boolean {
  if (fn.async || seen.has(fn)) return Boolean(fn.async);
  seen.add(fn);
  return returnsOf(fn)
    .map(unwrap)
    .filter(isCall)
    .some((call) => {
      const promises =
        /^(then|catch|resolve|all)$/.test(calleeName(call) ?? '') ||
        (is(call, 'NewExpression') && calleeName(call) === 'Promise');
      return promises || functionsOf(call.callee).some((inner) => isAsync(inner, seen));
    });
}
