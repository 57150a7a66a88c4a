import type { External, Value } from '../kit/js/analysis/flow/values.js';
import { functionsOf, sourcesOf } from '../kit/js/analysis/origins.js';
import {
  type Call,
  calleeName,
  hasSpread,
  is,
  keyOf,
  type Node,
  parametersOf,
  unwrap,
} from '../kit/js/syntax/nodes.js';
import { fileOf } from '../kit/js/syntax/source-file.js';

/** What an argument between the name and the callback of `tool()` or `prompt()` is. */
export type Role = 'description' | 'shape' | 'annotations';

const ANNOTATIONS = /^(title|\w+Hint)$/;

export const isZodSpecifier = (specifier: string): boolean => /^zod(\/|$)/.test(specifier);

type ZodValue = External & { readonly specifier: `zod${string}` };

export const isZod = (value: Value): value is ZodValue => value.kind === 'external' && isZodSpecifier(value.specifier);

/** v1 picks the overload from the values at run time. Undefined where that cannot be foretold. */
export function argumentRoles(call: Call): Role[] | undefined {
  const middle = call.arguments.slice(1, -1);
  if (call.arguments.length < 2 || hasSpread(call)) return undefined;
  const [first, second] = middle;
  if (!first) return [];
  if (middle.length > 2) return middle.length === 3 ? ['description', 'shape', 'annotations'] : undefined;
  if (second && calleeName(call) === 'prompt') return ['description', 'shape'];

  const roleAt = (node: Node): Role | undefined => roleByValue(node) ?? roleByName(node);
  if (!second) {
    const role = roleAt(first) ?? (takesArguments(call) ? 'shape' : roleByType(first));
    return role && [role];
  }
  const [before, after] = [roleAt(first), roleAt(second)];
  if (before === 'shape') return ['shape', 'annotations'];
  if (after === 'shape') return ['description', 'shape'];
  if ((before ?? roleByType(first)) !== 'description') return undefined;
  const role = after ?? (takesArguments(call) ? 'shape' : roleByType(second));
  return role && ['description', role];
}

function roleByValue(node: Node): Role | undefined {
  const { flow } = fileOf(node).project;
  const roleOf = (value: Value): Role | undefined => {
    if (value.kind === 'external') {
      if (/(\.shape|ZodRawShape(Compat)?#)$/.test(value.path)) return 'shape';
      return value.path === 'ToolAnnotations#' ? 'annotations' : undefined;
    }
    if (value.kind === 'described')
      return is(value.node, 'TSStringKeyword', 'BinaryExpression') ? 'description' : undefined;
    if (value.kind === 'written' && is(value.node, 'StringLiteral', 'TemplateLiteral')) return 'description';
    if (value.kind !== 'collection' && !(value.kind === 'written' && is(value.node, 'ObjectExpression')))
      return undefined;
    if (flow.elements([value]).some(isZod)) return 'shape';
    if (value.kind !== 'written' || !is(value.node, 'ObjectExpression')) return undefined;
    if (value.node.properties.some(isField)) return 'shape';
    const keys = value.node.properties.map((property) => {
      if (is(property, 'SpreadElement')) return roleByValue(property.argument);
      return ANNOTATIONS.test(keyOf(property) ?? '') ? 'annotations' : undefined;
    });
    if (keys.length === 0) return 'shape';
    return keys.every((role) => role === keys[0]) ? keys[0] : undefined;
  };
  const roles = new Set(sourcesOf(node).flatMap((value) => roleOf(value) ?? []));
  return roles.size === 1 ? [...roles][0] : undefined;
}

/** A key that no annotation has, holding what a call or another package made, as `completable()` does. */
function isField(property: Node): boolean {
  if (!is(property, 'ObjectProperty') || ANNOTATIONS.test(keyOf(property) ?? 'title')) return false;
  const values = sourcesOf(property.value);
  return values.length > 0 && values.every((value) => value.kind === 'external' && value.library !== 'global');
}

/** `X.shape` is a shape whatever `X` is, and `.join()` or `.trim()` gives a string. */
function roleByName(node: Node): Role | undefined {
  const inner = unwrap(node);
  if (keyOf(inner) === 'shape') return 'shape';
  return is(inner, 'CallExpression') && /^(join|trim|replace|replaceAll|toString)$/.test(calleeName(inner) ?? '')
    ? 'description'
    : undefined;
}

/** Only a tool with a shape gets two parameters. */
function takesArguments(call: Call): boolean {
  const callback = call.arguments.at(-1);
  const functions = callback ? functionsOf(callback) : [];
  return functions.length > 0 && functions.every((fn) => parametersOf(fn).length === 2);
}

function roleByType(node: Node): Role | undefined {
  const { typeChecker } = fileOf(node).project;
  const { ts, checker } = typeChecker.load();
  const found = typeChecker.typeOf(node);
  if (!found || found.flags & ts.TypeFlags.Any) return undefined;
  const type = checker.getNonNullableType(checker.getBaseConstraintOfType(found) ?? found);
  if (checker.isTypeAssignableTo(type, checker.getStringType())) return 'description';
  const fields = [
    ...type.getProperties().map((symbol) => checker.getTypeOfSymbol(symbol)),
    type.getStringIndexType() ?? [],
  ].flat();
  if (fields.some((field) => field.getProperty('_def') ?? field.getProperty('_zod'))) return 'shape';
  return fields.length > 0 &&
    type.getProperties().every(({ name }) => ANNOTATIONS.test(name)) &&
    !type.getStringIndexType()
    ? 'annotations'
    : undefined;
}
