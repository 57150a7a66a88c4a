import { endOf, startOf } from '../../kit/edits.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { isNamed, type Node, within } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { SERVER } from '../targets.js';
import { sdkName } from './edits.js';

export const bareContext = (file: SourceFile): string => `new ${sdkName(file, SERVER, 'ServerCallContext')}()`;

/** A name for the call context that nothing in a method uses. */
export const contextNameIn = (method: Node): string =>
  within(method, 'Identifier').some((id) => isNamed(id, 'context')) ? 'callContext' : 'context';

/** Adds a second parameter to a function that has one, with the parentheses that a bare arrow lacks. */
export function addSecondParameter(context: RuleContext, method: Node, first: Node, parameter: string): void {
  if (startOf(first) === startOf(method)) context.edit(first, ['(', first, `, ${parameter})`]);
  else context.edit(fileOf(first).at(endOf(first)), `, ${parameter}`);
}
