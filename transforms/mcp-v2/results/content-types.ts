import { code } from '../../kit/edits.js';
import { functionsOf } from '../../kit/js/analysis/origins.js';
import type { RuleContext } from '../../kit/js/rule.js';
import {
  annotationOf,
  type FunctionNode,
  is,
  isCall,
  type Node,
  parentOf,
  returnsOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';

/** Keeps `type: 'text'` narrow in the results that a `tools/call` handler takes from functions without a declared one. */
export function keepContentTypes(context: RuleContext, handler: FunctionNode, isInline: boolean): void {
  const seen = new Set<Node>([handler]);
  const widened: Node[] = [];

  /** False for a value that may be `any`. One such makes the whole result fit, and then no edit is needed. */
  const follow = (value: Node, widens: boolean): boolean => {
    if (is(value, 'ParenthesizedExpression')) return follow(value.expression, widens);
    if (is(value, 'AwaitExpression')) return follow(value.argument, widens);
    if (is(value, 'ConditionalExpression')) return follow(value.consequent, widens) && follow(value.alternate, widens);
    if (is(value, 'ObjectExpression')) {
      if (widens) widened.push(...typesIn(value));
      return true;
    }
    const [fn, other] = isCall(value) ? functionsOf(value.callee) : [];
    if (!fn || other || !fileOf(fn).typed || !typesItself(fn)) return false;
    if (fn.returnType) return !/\bany\b/.test(fileOf(fn).textOf(fn.returnType));
    if (seen.has(fn)) return true;
    seen.add(fn);
    return returnsOf(fn).every((result) => follow(result, true));
  };

  if (returnsOf(handler).every((result) => follow(result, !isInline)))
    for (const literal of widened) context.edit(literal, code`${literal} as const`);
}

/** Whether a function has its type from its own code, and not from a table or a variable that declares one. */
function typesItself(fn: Node): boolean {
  const owner = parentOf(fn);
  if (is(fn, 'FunctionDeclaration', 'ClassMethod')) return true;
  return is(owner, 'VariableDeclarator') && !annotationOf(owner.id);
}

function typesIn(result: Node): Node[] {
  const content = valueAt(result, 'content');
  const blocks = is(content, 'ArrayExpression') ? content.elements : [];
  return blocks
    .flatMap((block) => (is(block, 'ObjectExpression') && valueAt(block, 'type')) || [])
    .filter((type) => is(type, 'StringLiteral'));
}
