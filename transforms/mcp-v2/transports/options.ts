import { type Code, endOf, join } from '../../kit/edits.js';
import { sourcesOf, valuesAt } from '../../kit/js/analysis/origins.js';
import { appendItems, objectCode } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { type Call, is, isUndefined, type Node, unwrap } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';

/** Whether an options object is seen to hold a key. */
export const hasOption = (options: Node | undefined, key: string): boolean => {
  const written = options ? sourcesOf(options).filter(({ kind }) => kind === 'written') : [];
  return written.length > 0 && valuesAt(options, key).some(({ kind }) => kind !== 'unknown' && kind !== 'described');
};

/** Adds a property to the options that a call is given. Options that are made elsewhere keep the last word. */
export function addOption(context: RuleContext, call: Call, index: number, property: string): void {
  const file = fileOf(call);
  const options = call.arguments[index];
  const literal = options && unwrap(options);
  if (!options) addArguments(context, call, [objectCode(file, [property])]);
  else if (is(literal, 'ObjectExpression')) appendItems(context, literal, property);
  else if (isUndefined(options)) context.edit(options, objectCode(file, [property]));
  else context.edit(options, objectCode(file, [property, ['...', options]]));
}

/** Appends arguments. Where there were none and they do not fit the line, each gets its own. */
export function addArguments(context: RuleContext, call: Call, added: readonly Code[]): void {
  const file = fileOf(call);
  if (call.arguments.length > 0) {
    appendItems(context, call, ...added);
    return;
  }
  const { width, indent, trailingComma } = file.style;
  const end = endOf(call);
  const lineEnd = file.text.indexOf('\n', end);
  const line = file.text.slice(file.text.lastIndexOf('\n', end - 1) + 1, lineEnd < 0 ? undefined : lineEnd).trimEnd();
  const inline = join(added, ', ');
  const margin = `\n${file.indentAt(call)}`;
  const broken = [margin, indent, join(added, `,${margin}${indent}`), trailingComma ? ',' : '', margin];
  const list = line.length + lengthOf(inline) <= width ? inline : broken;
  // `new X` needs no parentheses.
  if (end === endOf(call.callee)) context.edit(file.at(end), ['(', list, ')']);
  else context.edit(file.at(end - 1), list);
}

function lengthOf(code: Code): number {
  if (typeof code === 'string') return code.length;
  return Symbol.iterator in code ? code.reduce((sum: number, part) => sum + lengthOf(part), 0) : 0;
}
