import { type Code, code, endOf, startOf } from '../../kit/edits.js';
import { functionsOf } from '../../kit/js/analysis/origins.js';
import { gapBefore, indentLines, objectCode } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import {
  annotationOf,
  calleeName,
  type FunctionNode,
  is,
  isCall,
  isFunction,
  isMember,
  isRepeatable,
  keyOf,
  memberOn,
  type Node,
  parametersOf,
  parentOf,
  unwrap,
  valueAt,
  within,
} from '../../kit/js/syntax/nodes.js';
import { freeNameIn, isNameInUse, referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';

/** Makes a handler that took the whole message take its params alone. False, with nothing changed, if it cannot. */
export function takeParams(context: RuleContext, handler: Node, method: Code): boolean {
  const { flow } = fileOf(handler).project;
  const functions = functionsOf(handler);
  const [fn, second] = functions;
  if (!fn) return false;
  // A function that is also called from elsewhere is still given the whole message there.
  if (!second && flow.facts.callersOf(fn).length === 1 && readParamsDirectly(context, fn)) return true;
  const inner = unwrap(handler);
  if (isFunction(inner)) return rebuildMessageInside(context, inner, method);
  if (!isRepeatable(inner) && !(isCall(inner) && calleeName(inner) === 'bind')) return false;

  const params = freeNameIn(handler, 'params');
  const usesContext = functions.some(({ params }) => params.length > 1 || is(params[0], 'RestElement'));
  const rest = usesContext ? `, ${freeNameIn(handler, 'ctx')}` : '';
  context.edit(handler, [
    `(${params}${rest}) => `,
    handler,
    code`(${wholeMessageCode(handler, method, params)}${rest})`,
  ]);
  return true;
}

function wholeMessageCode(at: Node, method: Code, params: string): Code {
  return objectCode(fileOf(at), [code`method: ${method}`, params === 'params' ? params : `params: ${params}`]);
}

/** For a function that reads nothing of the message but its params. */
function readParamsDirectly(context: RuleContext, fn: FunctionNode): boolean {
  const file = fileOf(fn);
  const [request] = parametersOf(fn);
  if (!request) return true;
  const annotation = annotationOf(request);
  if (annotation && !is(annotation, 'TSTypeReference', 'TSAnyKeyword')) return false;
  // Its JSDoc would go on describing the whole message.
  if (!file.typed && /@param\s*\{/.test(file.text) && !isCall(parentOf(fn))) return false;
  const type = annotation ? [': ', annotation, is(annotation, 'TSAnyKeyword') ? '' : `[${file.quote('params')}]`] : '';
  if (is(request, 'ObjectPattern')) {
    const params = request.properties.length === 1 ? valueAt(request, 'params') : undefined;
    if (!is(params, 'Identifier', 'ObjectPattern')) return false;
    context.edit(request, [file.textOf(params), type]);
    return true;
  }
  if (!is(request, 'Identifier')) return false;
  const reads = referencesTo(request).map(memberOn);
  if (!reads.every((read) => keyOf(read) === 'params')) return false;
  if (reads.length === 0 && !annotation) return true;
  const shadows = within(fn, 'Identifier').some((name) => name.name === 'params' && !isMember(parentOf(name)));
  const name = reads.length === 0 || (shadows && isNameInUse(fn, 'params')) ? request.name : 'params';
  context.edit(request, [name, type]);
  for (const read of reads) if (read) context.edit(read, name);
  return true;
}

/** Declares the old parameter as the function's first statement. */
function rebuildMessageInside(context: RuleContext, fn: FunctionNode, method: Code): boolean {
  const file = fileOf(fn);
  const [request] = parametersOf(fn);
  if (!is(request, 'Identifier', 'ObjectPattern')) return false;
  const { semicolon, indent } = file.style;
  const params = freeNameIn(fn, 'params');
  const literal = file.typed && is(request, 'Identifier') && !annotationOf(request) && typeof method === 'string';
  const value = wholeMessageCode(fn, literal ? `${method} as const` : method, params);
  const declaration = code`const ${file.textOf(request)} = ${value}`;
  context.edit(request, params);

  const { body } = fn;
  if (is(body, 'BlockStatement')) {
    const [first] = body.body;
    const lead = first ? gapBefore(first) : ' ';
    context.edit(file.at(startOf(body) + 1), [lead, declaration, lead === ' ' ? ';' : semicolon]);
  } else {
    const outer = `\n${file.indentAt(fn)}`;
    const arrow = file.text.lastIndexOf('=>', startOf(body)) + 2;
    const gap = { start: arrow, end: startOf(body) };
    indentLines(context, file, body);
    context.edit(file.at({ start: arrow, end: endOf(body) }), [
      ` {${outer}${indent}`,
      file.commentsIn(gap).map((comment) => [comment, outer, indent]),
      declaration,
      `${semicolon}${outer}${indent}return `,
      body,
      `${semicolon}${outer}}`,
    ]);
  }
  return true;
}
