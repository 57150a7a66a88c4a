import type * as t from '@babel/types';
import { referencesTo } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import {
  ancestorsOf,
  type Call,
  CLASSES,
  callOf,
  closest,
  type FunctionNode,
  is,
  isCall,
  parentOf,
} from '../../kit/syntax.js';

export function isExported(id: t.Identifier): boolean {
  const [parent, grandparent, third] = ancestorsOf(id);
  const statement = is(parent, 'VariableDeclarator') ? third : grandparent;
  return (
    is(statement, 'ExportNamedDeclaration', 'ExportDefaultDeclaration') ||
    referencesTo(id).some((use) => is(parentOf(use), 'ExportSpecifier'))
  );
}

/**
 * The calls of a function whose signature is its own business; undefined for a callback, or for a method that an
 * interface or a base class may prescribe. With `all`, also undefined where some calls may be out of sight.
 */
export function callSitesOf(fn: FunctionNode, all = false): Call[] | undefined {
  const parent = parentOf(fn);
  const id = is(fn, 'FunctionDeclaration') ? fn.id : is(parent, 'VariableDeclarator') ? parent.id : undefined;
  if (is(id, 'Identifier')) {
    const calls = referencesTo(id)
      .filter((use) => !is(parentOf(use), 'ExportSpecifier'))
      .map(callOf);
    const plain = calls.every((call) => call && !call.arguments.some((argument) => is(argument, 'SpreadElement')));
    if (id.typeAnnotation || !plain) return undefined;
    if (!isExported(id)) return calls.flatMap((call) => call ?? []);
  } else {
    const owner =
      is(fn, 'ClassMethod', 'ClassPrivateMethod') && fn.kind === 'method' ? closest(fn, ...CLASSES) : undefined;
    const isPrivate = is(fn, 'ClassPrivateMethod') || (is(fn, 'ClassMethod') && fn.accessibility === 'private');
    if (!owner || (!isPrivate && (owner.superClass || owner.implements?.length))) return undefined;
  }
  return all
    ? undefined
    : fileOf(fn)
        .project.flow.facts.callersOf(fn)
        .map(({ site }) => site)
        .filter(isCall);
}
