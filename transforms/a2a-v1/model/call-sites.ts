import { callsOf } from '../../kit/js/analysis/origins.js';
import type { Node } from '../../kit/js/syntax/nodes.js';
import {
  type Call,
  CLASSES,
  callOf,
  closest,
  type FunctionNode,
  hasSpread,
  is,
  parentOf,
} from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { isExported, parameterOf, variableOf } from '../../kit/js/syntax/variables.js';

/**
 * The calls of a function whose signature is its own business; undefined for a callback, or for a method that an
 * interface or a base class may prescribe. With `all`, also undefined where some calls may be out of sight.
 */
export function callSitesOf(fn: FunctionNode, all = false): Call[] | undefined {
  const id = is(fn, 'FunctionDeclaration') ? fn.id : variableOf(parentOf(fn));
  if (is(id, 'Identifier')) {
    const calls = referencesTo(id)
      .filter((use) => !is(parentOf(use), 'ExportSpecifier'))
      .map(callOf);
    const plain = calls.every((call) => call && !hasSpread(call));
    if (id.typeAnnotation || !plain) return undefined;
    if (!isExported(id)) return calls.flatMap((call) => call ?? []);
  } else {
    const owner =
      is(fn, 'ClassMethod', 'ClassPrivateMethod') && fn.kind === 'method' ? closest(fn, ...CLASSES) : undefined;
    const isPrivate = is(fn, 'ClassPrivateMethod') || (is(fn, 'ClassMethod') && fn.accessibility === 'private');
    if (!owner || (!isPrivate && (owner.superClass || owner.implements?.length))) return undefined;
  }
  return all ? undefined : callsOf(fn);
}

/** What those calls pass for a parameter. */
export function argumentsPassedTo(id: Node, all = false): Node[] | undefined {
  const { fn, index = -1 } = parameterOf(id) ?? {};
  return fn && index >= 0 ? callSitesOf(fn, all)?.flatMap((site) => site.arguments[index] ?? []) : undefined;
}
