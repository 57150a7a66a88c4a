import type * as t from '@babel/types';
import { sourcesOf, writtenNodeOf } from '../../kit/js/analysis/origins.js';
import { unwrapAwait } from '../../kit/js/syntax/chains.js';
import {
  type Call,
  CLASSES,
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
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { isInside } from '../../kit/js/syntax/statements.js';
import { bindingOf, declaratorOf, writesTo } from '../../kit/js/syntax/variables.js';
import { constructs } from '../sdk.js';

const MAX_DEPTH = 12;

/**
 * Whether an expression gives a new server each time that the code in `rerun` runs. `keys` are read from its value
 * first, as `server` is from `createApp()`.
 */
export function givesNewServer(node: Node, rerun: readonly Node[], keys: readonly string[] = []): boolean {
  if (rerun.length > MAX_DEPTH) return false;
  const inner = unwrapAwait(node);
  const [key, ...rest] = keys;
  if (isMember(inner)) return givesNewServer(inner.object, rerun, [keyOf(inner) ?? '', ...keys]);
  if (is(inner, 'ConditionalExpression'))
    return givesNewServer(inner.consequent, rerun, keys) && givesNewServer(inner.alternate, rerun, keys);
  if (is(inner, 'ObjectExpression')) {
    const value = key === undefined ? undefined : valueAt(inner, key);
    return value !== undefined && givesNewServer(value, rerun, rest);
  }
  if (is(inner, 'NewExpression')) return instanceGivesNewServer(inner, rerun, keys);
  if (isCall(inner)) return callGivesNewServer(inner, rerun, keys);

  const id = bindingOf(inner);
  const declarator = id && declaratorOf(id);
  if (!id || !declarator?.init || !isInside(id, rerun) || writesTo(id).length > 0) return false;
  const property = parentOf(id);
  if (declarator.id === id) return givesNewServer(declarator.init, [...rerun, id], keys);
  return (
    is(property, 'ObjectProperty') &&
    parentOf(property) === declarator.id &&
    givesNewServer(declarator.init, [...rerun, id], [keyOf(property) ?? '', ...keys])
  );
}

function instanceGivesNewServer(call: t.NewExpression, rerun: readonly Node[], keys: readonly string[]): boolean {
  if (constructs(call, /^(Mcp)?Server$/)) return keys.every((key) => key === 'server');
  const [key, ...rest] = keys;
  const classes = fileOf(call).project.flow.written(call.callee, ...CLASSES);
  const values = key === undefined ? [] : classes.flatMap((owner) => valuesOfField(owner, key));
  return values.length > 0 && values.every((value) => givesNewServer(value, [...rerun, ...classes], rest));
}

function callGivesNewServer(call: Call, rerun: readonly Node[], keys: readonly string[]): boolean {
  const receiver = receiverOf(call);
  const returnsNew = (fn: Node | undefined): boolean => {
    if (!isFunction(fn)) return false;
    const results = returnsOf(fn).map(unwrapAwait);
    const isNew = (result: Node): boolean =>
      receiver && isThisMember(result)
        ? givesNewServer(receiver, [...rerun, call], [keyOf(result) ?? '', ...keys])
        : givesNewServer(result, [...rerun, fn], keys);
    return results.length > 0 && results.every(isNew);
  };
  const callees = sourcesOf(call.callee).filter(({ kind }) => kind !== 'described');
  return callees.length > 0 && callees.map(writtenNodeOf).every(returnsNew);
}

export const isThisMember = (node: Node | undefined): node is t.MemberExpression =>
  is(node, 'MemberExpression') && is(node.object, 'ThisExpression');

/** Where a class uses `this.key`, or any member of `this`. */
export const thisMembersIn = (root: Node, key?: string): t.MemberExpression[] =>
  within(root, 'MemberExpression').filter((node) => isThisMember(node) && (key === undefined || keyOf(node) === key));

/** All that a class puts in one of its instance fields. */
export function valuesOfField(owner: t.Class, key: string): Node[] {
  return within(owner, 'ClassProperty', 'ClassPrivateProperty', 'AssignmentExpression').flatMap((node) => {
    if (is(node, 'AssignmentExpression')) return isThisMember(node.left) && keyOf(node.left) === key ? node.right : [];
    return keyOf(node) === key && !node.static ? (node.value ?? []) : [];
  });
}
