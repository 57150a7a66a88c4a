import { resolved, typeBearersOf } from '../../kit/js/analysis/bindings.js';
import type { Value } from '../../kit/js/analysis/flow/values.js';
import { isInTest, objectsOf, sourcesOf } from '../../kit/js/analysis/origins.js';
import {
  is,
  isCall,
  isFunction,
  isMember,
  keysOf,
  type Node,
  parentOf,
  spreadsOf,
  unwrap,
} from '../../kit/js/syntax/nodes.js';
import { declarationOf } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { ARGUMENTS_OR_CONTEXT, CONTEXT, MCP } from '../../mcp/library.js';
import { anyVersion, type SdkQueries } from '../sdk.js';
import { MOVED } from './fields.js';

export type Holding = 'context' | 'unclear' | 'other';

const isContext = (value: Value): boolean =>
  value.kind === 'external' && value.library === MCP && value.path === CONTEXT;

/** `{ ...extra, user }` has the context's fields, unless it sets one of them itself. */
const spreadsContext = (object: Node): boolean =>
  spreadsOf(object).some(({ argument }) => anyVersion.mayBe(argument, CONTEXT));

export function isTypedAsContext(object: Node, sdk: SdkQueries): boolean {
  return typeBearersOf(object).some((node) => sdk.mayBe(node, CONTEXT));
}

/** An object written to stand in for a context: in a test, or under the SDK's own type. */
export const isDouble = (object: Node): boolean => isInTest(object) || isTypedAsContext(object, anyVersion);

/** Whether an expression or a pattern is a handler's context, something else, or now one and now the other. */
export function holdingOf(node: Node): Holding {
  if (isLastArgument(node)) return 'context';
  const copies = objectsOf(node).filter(spreadsContext);
  if (copies.length === 0 && !anyVersion.holds(node, 'RequestHandlerExtra'))
    return isPerhapsContext(node) ? 'unclear' : 'other';

  const overrides = copies.flatMap(keysOf).some((key) => MOVED.has(key));
  const strangers = sourcesOf(node).some((value) => {
    if (value.kind === 'external')
      return (
        !isContext(value) &&
        value.path !== ARGUMENTS_OR_CONTEXT &&
        value.origin !== undefined &&
        (value.library !== MCP || value.path === 'Arguments#')
      );
    if (value.kind === 'instance') return !isInTest(value.node);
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
  if (!anyVersion.mayBe(node, ARGUMENTS_OR_CONTEXT)) return false;
  const inner = unwrap(node);
  if (is(inner, 'ObjectPattern')) return keysOf(inner).some((key) => /^(send|authInfo|requestInfo)/.test(key));
  return is(inner, 'Identifier') && declarationOf(inner) !== undefined && /extra|ctx|context/i.test(inner.name);
}

/** `args.at(-1)` in a handler that takes `...args`: the context comes last, whether or not there is a schema. */
function isLastArgument(node: Node): boolean {
  const declarator = is(node, 'ObjectPattern') ? parentOf(node) : undefined;
  const last = resolved((is(declarator, 'VariableDeclarator') && declarator.init) || node);
  const read = isCall(last) ? unwrap(last.callee) : last;
  const list = isMember(read) ? read.object : undefined;
  const rest = list && parentOf(resolved(list));
  const fn = is(rest, 'RestElement') ? parentOf(rest) : undefined;
  const file = fileOf(last);
  if (!isFunction(fn) || !/^(\w+)(\.at\(-1\)|\[\1\.length ?- ?1\])$/.test(file.textOf(last))) return false;
  return anyVersion.mayBe(last, CONTEXT) && file.project.flow.facts.callersOf(fn).every(({ handoff }) => handoff);
}
