import { type Code, code, endOf, startOf } from '../kit/edits.js';
import { indentLines, objectCode, startsLine } from '../kit/lists.js';
import { isBindingName, isNameInUse, referencesTo } from '../kit/scope.js';
import { fileOf } from '../kit/source-file.js';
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
} from '../kit/syntax.js';

/** Makes a handler that took the whole message take its params alone. False, with nothing changed, if it cannot. */
export function takeParams(handler: Node, method: Code): boolean {
  const { flow } = fileOf(handler).project;
  const functions = flow.functions(handler);
  const [fn, second] = functions;
  if (!fn) return false;
  // A function that is also called from elsewhere is still given the whole message there.
  if (!second && flow.facts.callersOf(fn).length === 1 && readParamsDirectly(fn)) return true;
  const inner = unwrap(handler);
  if (isFunction(inner)) return rebuildInside(inner, method);
  if (!isRepeatable(inner) && !(isCall(inner) && calleeName(inner) === 'bind')) return false;

  const params = freeName(handler, 'params');
  const usesContext = functions.some(({ params }) => params.length > 1 || is(params[0], 'RestElement'));
  const context = usesContext ? `, ${freeName(handler, 'ctx')}` : '';
  fileOf(handler).wrap(handler, `(${params}${context}) => `, code`(${message(handler, method, params)}${context})`);
  return true;
}

/** A name for a new parameter that hides nothing from the code inside it. */
function freeName(inside: Node, wanted: string): string {
  const taken = new Set(
    within(inside, 'Identifier')
      .filter(isBindingName)
      .map(({ name }) => name),
  );
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted}${count}`;
  return name;
}

function message(at: Node, method: Code, params: string): Code {
  return objectCode(fileOf(at), [code`method: ${method}`, params === 'params' ? params : `params: ${params}`]);
}

/** For a function that reads nothing of the message but its params. */
function readParamsDirectly(fn: FunctionNode): boolean {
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
    file.replace(request, [file.textOf(params), type]);
    return true;
  }
  if (!is(request, 'Identifier')) return false;
  const reads = referencesTo(request).map(memberOn);
  if (!reads.every((read) => keyOf(read) === 'params')) return false;
  if (reads.length === 0 && !annotation) return true;
  const shadows = within(fn, 'Identifier').some((name) => name.name === 'params' && !isMember(parentOf(name)));
  const name = reads.length === 0 || (shadows && isNameInUse(fn, 'params')) ? request.name : 'params';
  file.replace(request, [name, type]);
  for (const read of reads) if (read) file.replace(read, name);
  return true;
}

/** Declares the old parameter as the function's first statement. */
function rebuildInside(fn: FunctionNode, method: Code): boolean {
  const file = fileOf(fn);
  const [request] = parametersOf(fn);
  if (!is(request, 'Identifier', 'ObjectPattern')) return false;
  const { semicolon, indent } = file.style;
  const params = freeName(fn, 'params');
  const literal = file.typed && is(request, 'Identifier') && !annotationOf(request) && typeof method === 'string';
  const value = message(fn, literal ? `${method} as const` : method, params);
  const declaration = code`const ${file.textOf(request)} = ${value}`;
  file.replace(request, params);

  const { body } = fn;
  if (is(body, 'BlockStatement')) {
    const [first] = body.body;
    const lead = first && startsLine(file, first) ? `\n${file.indentAt(first)}` : ' ';
    file.insert(startOf(body) + 1, [lead, declaration, lead === ' ' ? ';' : semicolon]);
  } else {
    const outer = `\n${file.indentAt(fn)}`;
    const arrow = file.text.lastIndexOf('=>', startOf(body)) + 2;
    const gap = { start: arrow, end: startOf(body) };
    indentLines(file, body);
    file.replace({ start: arrow, end: endOf(body) }, [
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
