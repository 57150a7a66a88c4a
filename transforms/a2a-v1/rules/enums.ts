import { loose } from '../../kit/expressions.js';
import { importsOf } from '../../kit/imports/editor.js';
import { defineRule } from '../../kit/rule.js';
import { isBindingName } from '../../kit/scope.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  callOf,
  is,
  isCall,
  isFunction,
  isMember,
  isWritten,
  MEMBERS,
  type Node,
  parentOf,
  stringOf,
} from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { type Condition, conditionsAt, referenceText } from '../model/conditions.js';
import {
  type Enum,
  enumNamedBy,
  enumOf,
  isNothing,
  isWord,
  listEnum,
  outermost,
  returnedEnum,
  seeThrough,
  slotEnum,
  wantedAt,
} from '../model/enums.js';
import { narrowedWords } from '../model/narrowed.js';
import { replaceLoosely, replaceValue, sdkName } from '../rewrite.js';
import { SDK } from '../targets.js';

const HELPERS = {
  TaskState: { word: 'stateName', number: 'toTaskState', type: 'StateName' },
  Role: { word: 'roleName', number: 'toRole', type: 'RoleName' },
} as const;

export const enumAsText = defineRule({
  id: 'a2a-v1/enum-as-text',
  title: 'States and roles that are shown, stored or passed on as text',
  why: 'States and roles are numbers in 1.x, and `taskStateToJSON` gives `TASK_STATE_*` rather than the old word. Logs, keys, your own types and exported values keep the old words, through small helpers.',
  before: 'log(`task is ${task.status.state}`);',
  after: 'log(`task is ${stateName(task.status?.state)}`);',
  run(file) {
    for (const node of valuesIn(file)) {
      const kind = enumOf(node);
      if (kind && wantedAt(node) === undefined) convert(outermost(node), HELPERS[kind].word, narrowingOf(node));
    }
  },
});

/** The expressions that give a value of their own, rather than choosing between others. */
function valuesIn(file: SourceFile): Node[] {
  const declares = (node: Node, parent: Node | undefined): boolean =>
    (parent !== undefined && 'id' in parent && parent.id === node) ||
    (isFunction(parent) && parent.body !== node) ||
    (is(parent, 'AssignmentPattern') && parent.left === node) ||
    (is(parent, 'ObjectProperty') && is(parentOf(parent), 'ObjectPattern')) ||
    /^(Import|Export)\w*Specifier$|^TS(TypeReference|TypeQuery|QualifiedName|TypePredicate)$/.test(parent?.type ?? '');
  const names = file.find('Identifier').filter((name) => isBindingName(name) && !declares(name, parentOf(name)));
  return [...names, ...file.find(...MEMBERS, 'CallExpression', 'OptionalCallExpression')].filter(
    (node) => !isWritten(node) && !callOf(node),
  );
}

/** A call is no reference, so a cast has to say what a guard of the repository's own has shown of a word. */
function narrowingOf(value: Node): string {
  const file = fileOf(value);
  const isGuard = ({ test }: Condition): boolean =>
    isCall(test) && test.arguments.some((argument) => referenceText(argument) === referenceText(value));
  const words = file.typed && conditionsAt(value).some(isGuard) ? narrowedWords(value) : [];
  return words.length > 0 ? ` as ${words.map((word) => file.quote(word)).join(' | ')}` : '';
}

function convert(node: Node, name: string, cast = ''): void {
  const file = fileOf(node);
  const next = parentOf(node);
  const continues = isMember(node) && is(next, 'OptionalMemberExpression') && !next.optional;
  const call = [helper(file, name), '(', loose(node), ')'];
  if (cast) replaceLoosely(node, [call, cast]);
  else replaceValue(node, [call, continues ? '?' : '']);
}

const memberName = (kind: Enum, word: string): string =>
  `${kind === 'Role' ? 'ROLE' : 'TASK_STATE'}_${word === 'unknown' ? 'UNSPECIFIED' : word.toUpperCase().replace('-', '_')}`;

/** Whether a place that is declared with the enum's type goes on holding numbers. */
function holdsNumbers(type: Node): boolean {
  const parent = parentOf(type);
  if (is(parent, 'TSUnionType', 'TSTypeAnnotation')) return holdsNumbers(parent);
  if (is(parent, 'Identifier')) return slotEnum(parent) !== undefined;
  if (isFunction(parent)) return returnedEnum(parent) !== undefined;
  if (is(parent, 'TSAsExpression', 'TSSatisfiesExpression'))
    return seeThrough(parent) !== undefined && (enumOf(parent) ?? wantedAt(parent)) !== undefined;
  let list: Node | undefined = parent;
  while (list && /^TS|^Identifier$/.test(list.type) && !is(list, 'TSAsExpression')) list = parentOf(list);
  const value = is(list, 'VariableDeclarator') ? list.init : list;
  return value != null && listEnum(value) !== undefined;
}

function retype(file: SourceFile): void {
  for (const type of file.find('TSTypeReference', 'TSIndexedAccessType')) {
    const kind = enumNamedBy(type);
    if (!kind) continue;
    if (!holdsNumbers(type)) file.replace(type, helper(file, HELPERS[kind].type, 'type'));
    else if (is(type, 'TSIndexedAccessType')) file.replace(type, importsOf(file).name(SDK, kind, 'type'));
  }
}

export const enums = defineRule({
  id: 'a2a-v1/enums',
  title: 'States and roles are enums',
  why: 'A word where 1.x wants a number goes out as "unrecognised", and a comparison with one is never true. Neither raises an error in JavaScript.',
  before: "if (message.role === 'user') status.state = 'input-required';",
  after: 'if (message.role === Role.ROLE_USER) status.state = TaskState.TASK_STATE_INPUT_REQUIRED;',
  run(file) {
    const literals = file
      .find('StringLiteral', 'TemplateLiteral')
      .filter((node) => !is(parentOf(node), 'TSLiteralType'));
    const casts = file.find('TSAsExpression').filter((cast) => !seeThrough(cast));
    for (const node of [...literals, ...casts, ...valuesIn(file)]) {
      const word = stringOf(node);
      const wanted = isNothing(node) || (word === undefined && enumOf(node)) ? undefined : wantedAt(node);
      if (!wanted || wanted === 'either') continue;
      if (word === undefined) convert(outermost(node), HELPERS[wanted].number);
      else if (isWord(node, wanted))
        file.replace(outermost(node), `${sdkName(file, SDK, wanted)}.${memberName(wanted, word)}`);
      else
        file.followUp(
          node,
          'blocker',
          `\`${word}\` is not a ${wanted === 'Role' ? 'role' : 'task state'} of A2A. Use a member of \`${wanted}\`: 1.x sends any text as "unrecognised".`,
        );
    }
    retype(file);
  },
});
