import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { is, isFunction, type Node, parentOf, stringOf } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { helper } from '../helpers/modules.js';
import {
  type Enum,
  enumNamedBy,
  enumOf,
  insideWrapper,
  isWord,
  listEnum,
  outermost,
  returnedEnum,
  slotEnum,
  wantedAt,
} from '../model/enums.js';
import { isNothing } from '../model/syntax.js';
import { sdkName } from '../rewrite/edits.js';
import { convertWith, ENUM_HELPERS, valuesIn } from '../rewrite/enum-values.js';
import { SDK } from '../targets.js';

const memberName = (kind: Enum, word: string): string =>
  `${kind === 'Role' ? 'ROLE' : 'TASK_STATE'}_${word === 'unknown' ? 'UNSPECIFIED' : word.toUpperCase().replace('-', '_')}`;

/** Whether a place that is declared with the enum's type goes on holding numbers. */
function holdsNumbers(type: Node): boolean {
  const parent = parentOf(type);
  if (is(parent, 'TSUnionType', 'TSTypeAnnotation')) return holdsNumbers(parent);
  if (is(parent, 'Identifier')) return slotEnum(parent) !== undefined;
  if (isFunction(parent)) return returnedEnum(parent) !== undefined;
  if (is(parent, 'TSAsExpression', 'TSSatisfiesExpression'))
    return insideWrapper(parent) !== undefined && (enumOf(parent) ?? wantedAt(parent)) !== undefined;
  let list: Node | undefined = parent;
  while (list && /^TS|^Identifier$/.test(list.type) && !is(list, 'TSAsExpression')) list = parentOf(list);
  const value = is(list, 'VariableDeclarator') ? list.init : list;
  return value != null && listEnum(value) !== undefined;
}

function retype(context: RuleContext, file: SourceFile): void {
  for (const type of file.find('TSTypeReference', 'TSIndexedAccessType')) {
    const kind = enumNamedBy(type);
    if (!kind) continue;
    if (!holdsNumbers(type)) context.edit(type, helper(file, ENUM_HELPERS[kind].type, 'type'));
    else if (is(type, 'TSIndexedAccessType')) context.edit(type, importsOf(file).name(SDK, kind, 'type'));
  }
}

export const enums = defineRule({
  id: 'a2a-v1/enums',
  title: 'States and roles are enums',
  why: 'A word where 1.x wants a number goes out as "unrecognised", and a comparison with one is never true. Neither raises an error in JavaScript.',
  before: "if (message.role === 'user') status.state = 'input-required';",
  after: 'if (message.role === Role.ROLE_USER) status.state = TaskState.TASK_STATE_INPUT_REQUIRED;',
  run(file, context) {
    const literals = file
      .find('StringLiteral', 'TemplateLiteral')
      .filter((node) => !is(parentOf(node), 'TSLiteralType'));
    const casts = file.find('TSAsExpression').filter((cast) => !insideWrapper(cast));
    for (const node of [...literals, ...casts, ...valuesIn(file)]) {
      const word = stringOf(node);
      const wanted = isNothing(node) || (word === undefined && enumOf(node)) ? undefined : wantedAt(node);
      if (!wanted || wanted === 'either') continue;
      if (word === undefined) convertWith(context, outermost(node), ENUM_HELPERS[wanted].number);
      else if (isWord(node, wanted))
        context.edit(outermost(node), `${sdkName(file, SDK, wanted)}.${memberName(wanted, word)}`);
      else
        context.report(
          node,
          'blocker',
          `\`${word}\` is not a ${wanted === 'Role' ? 'role' : 'task state'} of A2A. Use a member of \`${wanted}\`: 1.x sends any text as "unrecognised".`,
        );
    }
    retype(context, file);
  },
});
