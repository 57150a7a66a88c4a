import { isCollection } from '../../analysis/flow/built-ins.js';
import { sourcesOf } from '../../analysis/origins.js';
import {
  calleeName,
  callOf,
  is,
  isCall,
  isFunction,
  keyOf,
  memberOn,
  type Node,
  parentOf,
  userOf,
  wrapped,
} from '../../syntax/nodes.js';
import { referencesTo } from '../../syntax/scope.js';
import { bindingOf, isExported } from '../../syntax/variables.js';
import { entriesOf, type ModuleUse } from './statements.js';

/** One name taken from a module object: `ns.Name`, `ns.Name` in a type, or `{ Name }` in a pattern. */
export interface Pick {
  readonly name: string;
  readonly node: Node;
}

/** The names that a use takes from its module, whatever its form; undefined where the module object escapes. */
export function namesTakenBy(use: ModuleUse): readonly Pick[] | undefined {
  const entries = entriesOf(use);
  if (entries) return entries.map(({ imported, node }) => ({ name: imported, node }));
  const { node } = use;
  if (is(node, 'TSImportType')) {
    let head = node.qualifier;
    while (is(head, 'TSQualifiedName')) head = head.left;
    return head ? [{ name: head.name, node: head }] : undefined;
  }
  if (is(node, 'ImportDeclaration')) {
    return all(node.specifiers.map((item) => (is(item, 'ImportSpecifier') ? undefined : picksFromTarget(item.local))));
  }
  const parent = parentOf(node);
  if (is(parent, 'TSImportEqualsDeclaration')) return picksFromTarget(parent.id);
  return is(node, 'ImportExpression', 'CallExpression') ? picksFromValue(node) : undefined;
}

function all(lists: readonly (readonly Pick[] | undefined)[]): Pick[] | undefined {
  return lists.includes(undefined) ? undefined : lists.flatMap((list) => list ?? []);
}

function picksFromValue(node: Node): readonly Pick[] | undefined {
  const [user, member] = [userOf(node), memberOn(node)];
  if (member) {
    const name = keyOf(member);
    const callback = name === 'then' ? callOf(member)?.arguments[0] : undefined;
    if (isFunction(callback)) return callback.params[0] ? picksFromTarget(callback.params[0]) : [];
    return name === undefined ? undefined : [{ name, node: member }];
  }
  if (is(user, 'TSQualifiedName')) return [{ name: user.right.name, node: user }];
  if (is(user, 'AwaitExpression') || (isCall(user) && /^__(import|toESM)/.test(calleeName(user) ?? '')))
    return picksFromValue(user);
  if (is(user, 'VariableDeclarator')) return picksFromTarget(user.id);
  if (is(user, 'AssignmentExpression')) return user.left === wrapped(node) ? [] : picksFromTarget(user.left);
  if (is(user, 'ExpressionStatement', 'UnaryExpression', 'IfStatement')) return [];
  return is(user, 'ArrayExpression')
    ? picksFromAll(user, (user.elements as (Node | null)[]).indexOf(wrapped(node)))
    : undefined;
}

/** `const [a, { B }] = await Promise.all([import('a'), import('b')])`. */
function picksFromAll(array: Node, index: number): readonly Pick[] | undefined {
  const call = userOf(array);
  if (!isCall(call) || calleeName(call) !== 'all' || !sourcesOf(call).some(isCollection)) return undefined;
  const awaited = userOf(call);
  const declarator = is(awaited, 'AwaitExpression') ? userOf(awaited) : undefined;
  const target =
    is(declarator, 'VariableDeclarator') && is(declarator.id, 'ArrayPattern')
      ? declarator.id.elements[index]
      : undefined;
  return target ? picksFromTarget(target) : undefined;
}

function picksFromTarget(target: Node): readonly Pick[] | undefined {
  if (is(target, 'ObjectPattern')) {
    const picks = target.properties.map((node) => ({ name: keyOf(node) ?? '', node }));
    return picks.every(({ name }) => name !== '') ? picks : undefined;
  }
  const id = bindingOf(target);
  return id && !isExported(id) ? all(referencesTo(id).map(picksFromValue)) : undefined;
}
