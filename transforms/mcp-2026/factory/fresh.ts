import type * as t from '@babel/types';
import { fileOf } from '../../kit/source-file.js';
import {
  type Call,
  is,
  isCall,
  isFunction,
  isMember,
  keyOf,
  type Node,
  parentOf,
  receiverOf,
  returnsOf,
  valueAt,
  within,
} from '../../kit/syntax.js';
import { awaited, bindingOf, declaratorOf, isInside, writesTo } from '../code/blocks.js';
import { constructs } from '../sdk.js';

const MAX_DEPTH = 12;

/**
 * Whether an expression gives a new server each time that the code in `rerun` runs. `keys` are read from its value
 * first, as `server` is from `createApp()`.
 */
export function isFresh(node: Node, rerun: readonly Node[], keys: readonly string[] = []): boolean {
  if (rerun.length > MAX_DEPTH) return false;
  const inner = awaited(node);
  const [key, ...rest] = keys;
  if (isMember(inner)) return isFresh(inner.object, rerun, [keyOf(inner) ?? '', ...keys]);
  if (is(inner, 'ConditionalExpression'))
    return isFresh(inner.consequent, rerun, keys) && isFresh(inner.alternate, rerun, keys);
  if (is(inner, 'ObjectExpression')) {
    const value = key === undefined ? undefined : valueAt(inner, key);
    return value !== undefined && isFresh(value, rerun, rest);
  }
  if (is(inner, 'NewExpression')) return isFreshInstance(inner, rerun, keys);
  if (isCall(inner)) return isFreshResult(inner, rerun, keys);

  const id = bindingOf(inner);
  const declarator = id && declaratorOf(id);
  if (!id || !declarator?.init || !isInside(id, rerun) || writesTo(id).length > 0) return false;
  const property = parentOf(id);
  if (declarator.id === id) return isFresh(declarator.init, [...rerun, id], keys);
  return (
    is(property, 'ObjectProperty') &&
    parentOf(property) === declarator.id &&
    isFresh(declarator.init, [...rerun, id], [keyOf(property) ?? '', ...keys])
  );
}

function isFreshInstance(call: t.NewExpression, rerun: readonly Node[], keys: readonly string[]): boolean {
  if (constructs(call, /^(Mcp)?Server$/)) return keys.every((key) => key === 'server');
  const [key, ...rest] = keys;
  const classes = fileOf(call).project.flow.written(call.callee, 'ClassDeclaration', 'ClassExpression');
  const values = key === undefined ? [] : classes.flatMap((owner) => valuesOfField(owner, key));
  return values.length > 0 && values.every((value) => isFresh(value, [...rerun, ...classes], rest));
}

function isFreshResult(call: Call, rerun: readonly Node[], keys: readonly string[]): boolean {
  const callees = fileOf(call).project.flow.sources(call.callee);
  const known = callees.filter(({ kind }) => kind !== 'described');
  return (
    known.length > 0 &&
    known.every((callee) => {
      if (callee.kind !== 'written' || !isFunction(callee.node)) return false;
      const fn = callee.node;
      const results = returnsOf(fn).map(awaited);
      const receiver = receiverOf(call);
      const isNew = (result: Node): boolean =>
        receiver && isField(result)
          ? isFresh(receiver, [...rerun, call], [keyOf(result) ?? '', ...keys])
          : isFresh(result, [...rerun, fn], keys);
      return results.length > 0 && results.every(isNew);
    })
  );
}

export const isField = (node: Node | undefined): node is t.MemberExpression =>
  is(node, 'MemberExpression') && is(node.object, 'ThisExpression');

/** All that a class puts in one of its instance fields. */
export function valuesOfField(owner: t.Class, key: string): Node[] {
  return within(owner, 'ClassProperty', 'ClassPrivateProperty', 'AssignmentExpression').flatMap((node) => {
    if (is(node, 'AssignmentExpression')) return isField(node.left) && keyOf(node.left) === key ? node.right : [];
    return keyOf(node) === key && !node.static ? (node.value ?? []) : [];
  });
}
