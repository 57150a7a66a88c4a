import { code, endOf } from '../../kit/edits.js';
import { isSameValue, readBehind } from '../../kit/js/analysis/bindings.js';
import { chainAround, nameGivenTo, requiresOneOf } from '../../kit/js/analysis/comparisons.js';
import { wrapInOperation } from '../../kit/js/rewrite/expressions.js';
import { printDeclarations, readTemplate } from '../../kit/js/rewrite/templates.js';
import type { RuleContext } from '../../kit/js/rule.js';
import {
  annotationOf,
  is,
  isCall,
  isRepeatable,
  type Node,
  parentOf,
  unwrap,
  userOf,
  within,
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { freeName, isNameInUse } from '../../kit/js/syntax/scope.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { sharedName } from '../imports/homes.js';
import { v1 } from '../sdk.js';

// v1's `McpError` was also raised for timeouts and closed connections. These make a test of it admit them again.

/** Makes a type a union: `McpError` with `SdkError`, unless another is named. */
export function widenType(
  context: RuleContext,
  type: Node,
  added = sharedName(fileOf(type), 'SdkError', 'type'),
): void {
  const [open, close] = is(parentOf(type), 'TSArrayType', 'TSIntersectionType') ? ['(', ')'] : ['', ''];
  context.edit(type, [open, type, ` | ${added}${close}`]);
}

/** A local code is a string now, so the variable, parameter, list or table that holds one must allow for that. */
export function widenHolderOf(context: RuleContext, localCode: Node): void {
  const user = userOf(localCode);
  const array = is(user, 'ArrayExpression') ? user : undefined;
  const list = is(user, 'ObjectProperty') ? parentOf(user) : array;
  const set = list && userOf(list);
  const made = is(set, 'NewExpression') ? set : undefined;
  const declarator = userOf(made ?? list ?? localCode);
  const name = is(declarator, 'VariableDeclarator') ? declarator.id : nameGivenTo(localCode);
  const cast = list && wrapped(list) !== list ? parentOf(list) : undefined;
  const types = [name && annotationOf(name), made?.typeParameters, is(cast, 'TSAsExpression') && cast.typeAnnotation];
  const isCode = (node: Node): boolean =>
    !is(node, 'TSTypeReference') || v1.exportNameOf(node.typeName) === 'ErrorCode';
  for (const type of types) {
    const found = type && within(type, 'TSNumberKeyword', 'TSTypeReference').find(isCode);
    if (!found) continue;
    widenType(
      context,
      found,
      is(found, 'TSNumberKeyword')
        ? 'string'
        : `${sharedName(fileOf(found), 'SdkErrorCode', 'type')}${array ? ' | number' : ''}`,
    );
  }
}

/** `error is McpError` in the signature of the function that holds a test. */
export function predicateTypeAround(test: Node): Node | undefined {
  const returnType = functionOf(test)?.returnType;
  const predicate = is(returnType, 'TSTypeAnnotation') ? returnType.typeAnnotation : undefined;
  const type = is(predicate, 'TSTypePredicate') ? annotationOf(predicate) : undefined;
  return is(type, 'TSTypeReference') && v1.exportNameOf(type.typeName) === 'McpError' ? type : undefined;
}

export function widenTest(context: RuleContext, test: Node): void {
  if (!is(test, 'BinaryExpression')) return;
  const file = fileOf(test);
  const promised = predicateTypeAround(test);
  if (promised) widenType(context, promised);
  if (!isRepeatable(test.left) || !decidesByCode(test, test.left)) {
    const negated = is(userOf(test), 'UnaryExpression');
    context.edit(negated ? wrapped(test) : test, code`${addPredicate(context, file)}(${test.left})`);
    return;
  }
  wrapInOperation(context, test, '||', '', code` || ${test.left} instanceof ${sharedName(file, 'SdkError')}`);
}

/** Whether nothing happens unless the code is a given one, so that admitting every `SdkError` does no harm. */
export function decidesByCode(test: Node, subject: Node): boolean {
  const isCode = (node: Node): boolean => isSameValue(readBehind(node, 'code')?.owner ?? test, subject);
  const picksCode = (node: Node): boolean =>
    is(node, 'BinaryExpression')
      ? /^===?$/.test(node.operator) && [node.left, node.right].some(isCode)
      : isCall(node) && node.arguments.some(isCode);

  const isIdleOtherwise = (node: Node): boolean => {
    if (is(node, 'BlockStatement')) return node.body.every(isIdleOtherwise);
    if (is(node, 'SwitchStatement')) return isCode(node.discriminant) && node.cases.every((option) => option.test);
    return (
      is(node, 'IfStatement') &&
      requiresOneOf(node.test, picksCode) &&
      (!node.alternate || isIdleOtherwise(node.alternate))
    );
  };
  const chain = chainAround(test, '&&');
  const user = userOf(chain);
  return (
    requiresOneOf(chain, picksCode) ||
    (is(user, 'IfStatement') && unwrap(user.test) === chain && !user.alternate && isIdleOtherwise(user.consequent))
  );
}

const SDK_NAMES = ['ProtocolError', 'SdkError', 'SdkErrorCode'];
const JSDOC_TAGS = ['@param {unknown} error', '@returns {error is ProtocolError | SdkError}'];

/** Adds a predicate for exactly what `McpError` was. `instanceof SdkError` alone would take in HTTP failures too. */
function addPredicate(context: RuleContext, file: SourceFile): string {
  const name = freeName('isMcpError', (wanted) => isNameInUse(file.program, wanted));
  const checked = !file.typed && /@ts-check|@(param|type|typedef)\s*\{/.test(file.text);
  const localNames = new Map(SDK_NAMES.map((shared) => [shared, sharedName(file, shared)])).set('isMcpError', name);
  const predicate = printDeclarations(readTemplate('mcp-v2', 'is-mcp-error'), file)
    .replace(/^\/\*\* (.*) \*\//, checked ? `/**\n * $1\n * ${JSDOC_TAGS.join('\n * ')}\n */` : '$&')
    .replace(/\w+/g, (word) => localNames.get(word) ?? word);
  // The same edit, made again for another test in the file, is written once.
  const ended = file.text.endsWith('\n');
  context.edit(file.at(Math.max(endOf(file.program), file.text.length)), `${ended ? '' : '\n'}\n${predicate}\n`);
  return name;
}
