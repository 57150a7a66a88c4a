import { code, endOf } from '../../kit/edits.js';
import { isNameInUse } from '../../kit/scope.js';
import { fileOf, perFile } from '../../kit/source-file.js';
import {
  annotationOf,
  closest,
  FUNCTIONS,
  is,
  isCall,
  isRepeatable,
  type Node,
  parentOf,
  unwrap,
  userOf,
  within,
  wrapped,
} from '../../kit/syntax.js';
import { sharedName } from '../routing.js';
import { exportNameOf } from '../sdk.js';
import { chainAround, nameGivenTo, needsParentheses, operandsOf } from './comparisons.js';
import { isSameValue, readBehind } from './subjects.js';

// v1's `McpError` was also raised for timeouts and closed connections. These make a test of it admit them again.

/** `McpError` in a type becomes a union. */
export function widenType(type: Node): void {
  const file = fileOf(type);
  const [open, close] = is(parentOf(type), 'TSArrayType', 'TSIntersectionType') ? ['(', ')'] : ['', ''];
  file.wrap(type, open, ` | ${sharedName(file, 'SdkError', 'type')}${close}`);
}

/** A local code is a string now, so the variable, parameter, list or table that holds one must allow for that. */
export function widenHolderOf(localCode: Node): void {
  const user = userOf(localCode);
  const list = is(user, 'ObjectProperty') ? parentOf(user) : is(user, 'ArrayExpression') ? user : undefined;
  const set = list && userOf(list);
  const made = is(set, 'NewExpression') ? set : undefined;
  const declarator = userOf(made ?? list ?? localCode);
  const name = is(declarator, 'VariableDeclarator') ? declarator.id : nameGivenTo(localCode);
  const cast = list && wrapped(list) !== list ? parentOf(list) : undefined;
  const types = [name && annotationOf(name), made?.typeParameters, is(cast, 'TSAsExpression') && cast.typeAnnotation];
  const isCode = (node: Node): boolean => !is(node, 'TSTypeReference') || exportNameOf(node.typeName) === 'ErrorCode';
  for (const type of types) {
    const found = type && within(type, 'TSNumberKeyword', 'TSTypeReference').find(isCode);
    if (!found) continue;
    const file = fileOf(found);
    const [open, close] = is(parentOf(found), 'TSArrayType') ? ['(', ')'] : ['', ''];
    const added = is(found, 'TSNumberKeyword') ? 'string' : sharedName(file, 'SdkErrorCode', 'type');
    file.wrap(found, open, ` | ${added}${close}`);
  }
}

/** `error is McpError` in the signature of the function that holds a test. */
export function promisedBy(test: Node): Node | undefined {
  const { returnType } = closest(test, ...FUNCTIONS) ?? {};
  const predicate = is(returnType, 'TSTypeAnnotation') ? returnType.typeAnnotation : undefined;
  const type = is(predicate, 'TSTypePredicate') ? annotationOf(predicate) : undefined;
  return is(type, 'TSTypeReference') && exportNameOf(type.typeName) === 'McpError' ? type : undefined;
}

export function widenTest(test: Node): void {
  if (!is(test, 'BinaryExpression')) return;
  const file = fileOf(test);
  const promised = promisedBy(test);
  if (promised) widenType(promised);
  if (!isRepeatable(test.left) || !decidesByCode(test, test.left)) {
    const negated = is(userOf(test), 'UnaryExpression');
    file.replace(negated ? wrapped(test) : test, code`${predicateIn(file)}(${test.left})`);
    return;
  }
  const [open, close] = needsParentheses(test, '||') ? ['(', ')'] : ['', ''];
  file.wrap(test, open, code` || ${test.left} instanceof ${sharedName(file, 'SdkError')}${close}`);
}

/** Whether nothing happens unless the code is a given one, so that admitting every `SdkError` does no harm. */
function decidesByCode(test: Node, subject: Node): boolean {
  const isCode = (node: Node): boolean => isSameValue(readBehind(node, 'code')?.owner ?? test, subject);
  const picksCode = (node: Node): boolean =>
    is(node, 'BinaryExpression')
      ? /^===?$/.test(node.operator) && [node.left, node.right].some(isCode)
      : isCall(node) && node.arguments.some(isCode);
  const requiresCode = (condition: Node): boolean =>
    operandsOf(condition, '&&').some((operand) => operandsOf(operand, '||').every(picksCode));
  const isIdleOtherwise = (node: Node): boolean => {
    if (is(node, 'BlockStatement')) return node.body.every(isIdleOtherwise);
    if (is(node, 'SwitchStatement')) return isCode(node.discriminant) && node.cases.every((option) => option.test);
    return is(node, 'IfStatement') && requiresCode(node.test) && (!node.alternate || isIdleOtherwise(node.alternate));
  };
  const chain = chainAround(test, '&&');
  const user = userOf(chain);
  return (
    requiresCode(chain) ||
    (is(user, 'IfStatement') && unwrap(user.test) === chain && !user.alternate && isIdleOtherwise(user.consequent))
  );
}

/** Adds a predicate for exactly what `McpError` was. `instanceof SdkError` alone would take in HTTP failures too. */
const predicateIn = perFile((file): string => {
  let name = 'isMcpError';
  for (let count = 2; isNameInUse(file.program, name); count++) name = `isMcpError${count}`;
  const [wire, local, codes] = ['ProtocolError', 'SdkError', 'SdkErrorCode'].map((shared) => sharedName(file, shared));
  const { indent, semicolon } = file.style;
  const signature = file.typed ? `(error: unknown): error is ${wire} | ${local}` : '(error)';
  const summary = 'An error from the peer, a timeout or a closed connection.';
  const tags = ['@param {unknown} error', `@returns {error is ${wire} | ${local}}`];
  const checked = !file.typed && /@ts-check|@(param|type|typedef)\s*\{/.test(file.text);
  const lines = [
    ...(checked ? ['/**', ...[summary, ...tags].map((line) => ` * ${line}`), ' */'] : [`/** ${summary} */`]),
    `function ${name}${signature} {`,
    `${indent}if (!(error instanceof ${local})) return error instanceof ${wire}${semicolon}`,
    `${indent}return error.code === ${codes}.RequestTimeout || error.code === ${codes}.ConnectionClosed${semicolon}`,
    '}',
  ];
  const ended = file.text.endsWith('\n');
  file.edits.insert(Math.max(endOf(file.program), file.text.length), `${ended ? '' : '\n'}\n${lines.join('\n')}\n`);
  return name;
});
