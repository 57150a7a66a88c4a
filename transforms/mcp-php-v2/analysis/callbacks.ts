import type { PhpProject } from '../../kit/php/project.js';
import { classNamed } from '../../kit/php/syntax/names.js';
import { CALLS, CLOSURES, is, isCallableReference, literalText, valueFor } from '../../kit/php/syntax/nodes.js';
import type { PhpNode } from '../../kit/php/syntax/parse.js';

/** The functions that the callback of a `tool()` or `prompt()` call may be, in any of PHP's forms of a callable. */
export function callbacksOf(project: PhpProject, registration: PhpNode): PhpNode[] {
  const callback = valueFor(registration, 'callback', 2);
  const origins = project.origins(callback);
  const { declarations } = project;

  // An array stands for its elements, so `[$this, 'find']` arrives as an object and a string.
  const classConstants = origins
    .filter(({ text }) => /::class$/i.test(text))
    .flatMap((node) => classNamed(node.children[0]) ?? []);
  const owners = [...project.classesOf(callback), ...classConstants];
  const names = origins.flatMap((origin) => literalText(origin)?.replaceAll('\\\\', '\\').replace(/^\\/, '') ?? []);
  const byName = (name: string): (PhpNode | undefined)[] => {
    const [owner = '', method] = name.split('::');
    if (method) return [declarations.method(owner, method)];
    return owners.length > 0
      ? owners.map((className) => declarations.method(className, name))
      : [declarations.functionNamed(name)];
  };
  return [
    ...origins.filter((origin) => is(origin, ...CLOSURES)),
    ...origins.filter((origin) => is(origin, ...CALLS) && isCallableReference(origin)).flatMap(project.calleesOf),
    ...(names.length > 0 ? names : ['__invoke']).flatMap(byName).filter((found) => found !== undefined),
  ];
}
