import { contains } from '../../edits.js';
import {
  annotationOf,
  closest,
  is,
  isCall,
  isFunction,
  isMember,
  type Node,
  parentOf,
  userOf,
} from '../syntax/nodes.js';
import { referencesTo } from '../syntax/scope.js';
import { fileOf, perProject } from '../syntax/source-file.js';
import { bindingOf, declaratorOf } from '../syntax/variables.js';
import { typeValues } from './flow/types.js';

/** Whether the checker has no declarations for the module that a specifier names in a file. */
type IsUnread = (from: string, specifier: string) => boolean;

/** Whether the text alone shows that the checker would give an expression `any` or `unknown`, and so need not load. */
export function isUntyped(node: Node, isUnread: IsUnread, seen = new Set<Node>()): boolean {
  const of = (part: Node | null | undefined): boolean => part != null && isUntyped(part, isUnread, seen);
  if (seen.has(node) || mayBeNarrowed(node)) return false;
  seen.add(node);
  // With neither Node's types nor the DOM's, `import.meta` has no members.
  if (is(node, 'MetaProperty')) return true;
  if (isMember(node)) return of(node.object);
  if (isCall(node)) return of(node.callee);
  if (is(node, 'AwaitExpression')) return of(node.argument);
  if (is(node, 'ParenthesizedExpression', 'TSNonNullExpression')) return of(node.expression);
  if (is(node, 'TSAsExpression')) return isAny(node.typeAnnotation);

  const name = is(node, 'ObjectPattern') ? node : bindingOf(node);
  const parent = name && parentOf(name);
  // In JavaScript a comment can give any of these a type.
  if (!name || !parent || !fileOf(node).typed) return false;
  const annotation = annotationOf(name);
  if (annotation) return isAny(annotation);
  if (is(parent, 'CatchClause')) return true;
  if (is(parent, 'ObjectProperty')) return of(parentOf(parent));
  if (is(parent, 'VariableDeclarator')) return of(declaratorOf(name)?.init);
  if (isFunction(parent)) {
    const call = userOf(parent);
    const isCallback = parentOf(parent) === call && isCall(call) && !contains(call.callee, parent);
    return isCallback && parent.params.some((parameter) => parameter === name) && of(call.callee);
  }
  const statement = closest(name, 'ImportDeclaration');
  return statement !== undefined && isUnread(fileOf(name).path, statement.source.value);
}

const isAny = (type: Node): boolean => is(type, 'TSAnyKeyword', 'TSUnknownKeyword');

/** Whether a test may give a name, or a member of it, a type of the SDK. */
function mayBeNarrowed(node: Node): boolean {
  const name = bindingOf(node);
  if (!name) return false;
  const { project } = fileOf(node);
  const isTested = (use: Node): boolean => {
    const user = userOf(use);
    if (isMember(user)) return isTested(user);
    if (isCall(user)) return hasSdkGuard(project);
    if (!is(user, 'BinaryExpression')) return false;
    // `instanceof` gives it a class, and `===` gives `unknown` the type of the other side.
    const other = contains(user.left, use) ? user.right : user.left;
    return (
      project.flow.sources(other).some((value) => value.kind !== 'written' || !value.node.type.endsWith('Literal')) &&
      !project.flow.sources(other).every((value) => value.kind === 'external' && value.library === 'global')
    );
  };
  return referencesTo(name).some(isTested);
}

/** Whether a function says `x is T` of a type that is more than built in. */
const hasSdkGuard = perProject(({ parsed, flow }) =>
  parsed
    .flatMap((file) => file.find('TSTypePredicate'))
    .flatMap((predicate) => annotationOf(predicate) ?? [])
    .some((type) => typeValues(flow, type).some((value) => value.kind === 'unknown' || flow.isSdkValue(value))),
);
