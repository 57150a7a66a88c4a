import { lazily } from '../../lazily.js';
import { child, closest, descendants, FUNCTIONS, field, is, nameOf, parametersOf } from './nodes.js';
import type { PhpNode } from './parse.js';

/** Where a variable lives: its function, or the file. A closure shares the variables that it captures. */
function scopeOf(variable: PhpNode): PhpNode | undefined {
  let scope = closest(variable, ...FUNCTIONS, 'program');
  while (scope && captures(scope, variable.text)) scope = closest(scope, ...FUNCTIONS, 'program');
  return scope;
}

function captures(fn: PhpNode, name: string): boolean {
  if (is(fn, 'arrow_function')) return !parametersOf(fn).some((parameter) => nameOf(parameter) === name);
  return descendants(child(fn, 'anonymous_function_use_clause')).some(({ text }) => text === name);
}

const variablesIn = lazily((scope: PhpNode): Map<string, PhpNode[]> => {
  const byName = new Map<string, PhpNode[]>();
  for (const node of descendants(scope)) {
    if (!is(node, 'variable_name') || isPropertyName(node) || scopeOf(node) !== scope) continue;
    if (!byName.get(node.text)?.push(node)) byName.set(node.text, [node]);
  }
  return byName;
});

/** Every place where a variable is written or read, this one included. */
export function occurrencesOf(variable: PhpNode): PhpNode[] {
  const scope = scopeOf(variable);
  return (scope && variablesIn(scope).get(variable.text)) ?? [variable];
}

function isPropertyName(node: PhpNode): boolean {
  return node.field === 'name' && is(node.parent, 'property_element', 'scoped_property_access_expression');
}

/**
 * What a variable or property is given at this place, or undefined where it is only read. Writing to an element
 * counts as writing to the array. Where the value is not to be seen, the answer is the construct that binds it.
 */
export function valueWrittenAt(target: PhpNode): PhpNode | undefined {
  const { parent } = target;
  if (!parent) return undefined;
  switch (parent.type) {
    case 'subscript_expression':
      return parent.children[0] === target ? valueWrittenAt(parent) : undefined;
    case 'assignment_expression':
      return target.field === 'left' ? field(parent, 'right') : undefined;
    case 'augmented_assignment_expression':
      if (target.field !== 'left') return undefined;
      return parent.text.slice(target.text.length).trimStart().startsWith('??=') ? field(parent, 'right') : parent;
    case 'simple_parameter':
    case 'variadic_parameter':
    case 'property_promotion_parameter':
    case 'catch_clause':
    case 'static_variable_declaration':
      return target.field === 'name' ? parent : undefined;
    case 'foreach_statement':
      return parent.children[0] === target ? undefined : parent.children[0];
    case 'pair':
      return parent.children[0] === target ? parent : valueWrittenAt(parent);
    case 'by_ref':
      return is(parent.parent, 'anonymous_function_use_clause') ? undefined : parent;
    case 'list_literal':
    case 'global_declaration':
    case 'reference_assignment_expression':
      return parent;
    default:
      return undefined;
  }
}
