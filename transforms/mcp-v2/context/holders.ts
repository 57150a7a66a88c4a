import type { Value } from '../../kit/flow/values.js';
import { isTestFile } from '../../kit/packages.js';
import { declarationOf } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import {
  closest,
  FUNCTIONS,
  is,
  isCall,
  isFunction,
  isMember,
  keyOf,
  type Node,
  type NodeOf,
  parentOf,
  receiverOf,
  unwrap,
  userOf,
  wrapped,
} from '../../kit/syntax.js';
import { ARGUMENTS_OR_CONTEXT, CONTEXT, MCP } from '../../mcp/library.js';
import { resolved } from '../errors/subjects.js';
import { holds, pathsOf } from '../sdk.js';
import { MOVED } from './fields.js';

export type Holding = 'context' | 'unclear' | 'other';

const isContext = (value: Value): boolean =>
  value.kind === 'external' && value.library === MCP && value.path === CONTEXT;

/** `{ ...extra, user }` has the context's fields, unless it sets one of them itself. */
function spreadsContext(object: NodeOf<'ObjectExpression'>): boolean {
  return object.properties.some(
    (property) => is(property, 'SpreadElement') && pathsOf(property.argument).includes(CONTEXT),
  );
}

export function isTypedAsContext(object: Node): boolean {
  const user = userOf(object);
  const holder = is(user, 'VariableDeclarator') ? user.id : object;
  const fn = is(user, 'ReturnStatement') ? closest(user, ...FUNCTIONS) : user;
  const returned = isFunction(fn) && fn.returnType ? [fn.returnType] : [];
  return [wrapped(object), holder, ...returned].some((node) => pathsOf(node).includes(CONTEXT));
}

/** An object written to stand in for a context: in a test, or under the SDK's own type. */
export const isDouble = (object: Node): boolean => isTestFile(fileOf(object).path) || isTypedAsContext(object);

/** Whether an expression or a pattern is a handler's context, something else, or now one and now the other. */
export function holdingOf(node: Node): Holding {
  const { flow } = fileOf(node).project;
  if (isLastArgument(node)) return 'context';
  const sources = flow.sources(node);
  const objects = flow.written(node, 'ObjectExpression');
  const copies = objects.filter(spreadsContext);
  if (copies.length === 0 && !holds(node, 'RequestHandlerExtra')) return isPerhapsContext(node) ? 'unclear' : 'other';

  const overrides = copies.some(({ properties }) => properties.some((property) => MOVED.has(keyOf(property) ?? '')));
  const strangers = sources.some((value) => {
    if (value.kind === 'external')
      return (
        !isContext(value) &&
        value.path !== ARGUMENTS_OR_CONTEXT &&
        value.origin !== undefined &&
        (value.library !== MCP || value.path === 'Arguments#')
      );
    if (value.kind === 'instance') return !isTestFile(fileOf(value.node).path);
    if (value.kind !== 'written' || !is(value.node, 'ObjectExpression')) return false;
    return (
      !copies.includes(value.node) &&
      !isDouble(value.node) &&
      (value.node.properties.length > 0 || is(parentOf(value.node), 'CallExpression'))
    );
  });
  return overrides || strangers ? 'unclear' : 'context';
}

/** The first parameter of a tool that may have no schema. Its name, or a field that only a context has, raises the doubt. */
function isPerhapsContext(node: Node): boolean {
  if (!pathsOf(node).includes(ARGUMENTS_OR_CONTEXT)) return false;
  const inner = unwrap(node);
  if (is(inner, 'ObjectPattern'))
    return inner.properties.some((property) => /^(send|authInfo|requestInfo)/.test(keyOf(property) ?? ''));
  return is(inner, 'Identifier') && declarationOf(inner) !== undefined && /extra|ctx|context/i.test(inner.name);
}

/** `args.at(-1)` in a handler that takes `...args`: the context comes last, whether or not there is a schema. */
function isLastArgument(node: Node): boolean {
  const declarator = is(node, 'ObjectPattern') ? parentOf(node) : undefined;
  const last = resolved((is(declarator, 'VariableDeclarator') && declarator.init) || node);
  const list = isCall(last) ? receiverOf(last) : isMember(last) ? last.object : undefined;
  const rest = list && parentOf(resolved(list));
  const fn = is(rest, 'RestElement') ? parentOf(rest) : undefined;
  const file = fileOf(last);
  if (!isFunction(fn) || !/^(\w+)(\.at\(-1\)|\[\1\.length ?- ?1\])$/.test(file.textOf(last))) return false;
  return pathsOf(last).includes(CONTEXT) && file.project.flow.facts.callersOf(fn).every(({ handoff }) => handoff);
}
