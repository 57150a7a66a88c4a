import type { Value } from '../../kit/js/analysis/flow/values.js';
import type { Project } from '../../kit/js/project/project.js';
import {
  CALLS,
  type Call,
  calleeName,
  is,
  isCall,
  isFunction,
  isMember,
  keyOf,
  type Node,
  receiverOf,
  returnsOf,
  unwrap,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { A2A } from './library.js';
import { markAsSdkValue } from './mark-literals.js';
import { fieldOf, isData, itemsOf, mayHoldData, OTHER, shapesNamed, signatureOf } from './schema.js';
import { callsOfExport, exportNameOf, shapesOf, unfollowedIn } from './shapes.js';
import { isConstAssertion } from './syntax.js';
import { expectedAt, shapesInside, typeAt } from './types.js';

const SDK_METHOD = /^(publish|save|send|createFrom|(get|cancel|set)Task|resubscribe)/;

/** Finds every literal that is an SDK value, starting from the places that ask for one. */
export function findSdkLiterals(project: Project): void {
  const files = project.moving;
  // Where two places disagree the first wins, and an annotation binds more tightly than a later use.
  for (const file of files) for (const call of file.calls) markArguments(call, true);
  const seeingTypes = files.filter(({ path }) => project.exposed.has(path));
  for (const file of seeingTypes) for (const node of typedPlaces(file)) markByExpectedType(node);
  for (const file of files) for (const call of file.calls) markArguments(call, false);
  for (const file of files) {
    markProvidedCards(file);
    markAssignedValues(file);
  }
}

/** The text is asked first, which spares the checker nearly every expression. */
const mayBeJson = (node: Node): boolean =>
  /JSON\.parse|\.json\(\)|\.body\b/.test(fileOf(node).textOf(node)) && typeAt(node).loose;

function markByExpectedType(node: Node): void {
  const expected = expectedAt(node);
  const { shapes, own } = expected;
  // Where a type of the repository's own would do as well, plain JavaScript has to show which it means.
  markAsSdkValue(node, own.length > 0 && !fileOf(node).typed ? [...shapes, OTHER] : shapes);
  const { project } = fileOf(node);
  const [inside] = shapes.length === 0 && own.length > 0 && mayBeJson(node) ? shapesInside(project, expected) : [];
  const leaving =
    shapes.length === 0 && own.some((type) => type.getProperty('kind')) ? typeAt(node).shapes.find(isData) : undefined;
  if (inside || leaving) unfollowedIn(project).add(node);
}

function markArguments(call: Call, onlyLiterals: boolean): void {
  const [receiver, constructs] = [receiverOf(call), is(call, 'NewExpression') || is(call.callee, 'Super')];
  const method = constructs ? 'new' : calleeName(call);
  const named = shapesNamed(exportNameOf(constructs ? call.callee : (receiver ?? call.callee)) ?? '');
  const owners = named.length === 0 && receiver && SDK_METHOD.test(method ?? '') ? shapesOf(receiver) : named;
  const takes = owners.map((owner) => signatureOf(owner, method)?.takes).find(Boolean) ?? [];
  for (const [index, shapes] of takes.entries()) {
    const argument = call.arguments[index];
    if (!onlyLiterals || is(argument, 'ObjectExpression')) markAsSdkValue(argument, shapes);
  }
}

/** The checker reads no other package's types, so it is spared the many calls of test runners and loggers. */
function callsOtherPackage({ callee }: Call): boolean {
  const values = fileOf(callee).project.flow.sources(callee);
  const isOthers = (value: Value): boolean =>
    value.kind === 'external' && ![A2A, 'global', 'react'].includes(value.library);
  return values.length > 0 && values.every(isOthers);
}

/** The expressions that stand where a declared type may ask for something. */
function typedPlaces(file: SourceFile): Node[] {
  const places = file
    .find(
      ...CALLS,
      'VariableDeclarator',
      'AssignmentExpression',
      'AssignmentPattern',
      'ReturnStatement',
      'YieldExpression',
    )
    .flatMap((node): (Node | null | undefined)[] => {
      if (isCall(node)) return callsOtherPackage(node) ? [] : node.arguments;
      if (is(node, 'VariableDeclarator')) return [node.init];
      return [is(node, 'ReturnStatement', 'YieldExpression') ? node.argument : node.right];
    });
  const inner = [
    ...file
      .find('TSAsExpression', 'TSTypeAssertion', 'TSSatisfiesExpression')
      .flatMap((cast) => (isConstAssertion(cast) ? [] : cast.expression)),
    ...file.find('ArrowFunctionExpression').map(({ body }) => body),
    ...file.find('ObjectProperty', 'ClassProperty', 'ClassPrivateProperty').map(({ value }) => value),
    ...file.find('ArrayExpression').flatMap(({ elements }) => elements),
    ...file
      .find('JSXAttribute')
      .map(({ value }) => (is(value, 'JSXExpressionContainer') ? value.expression : undefined)),
  ];
  return [...places, ...inner]
    .filter(
      (node): node is Node =>
        node != null && !isFunction(node) && !/Literal$|Statement$|Pattern$|^Spread|^(Binary|Unary)/.test(node.type),
    )
    .sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
}

function markProvidedCards(file: SourceFile): void {
  const providers = callsOfExport(file, 'agentCardHandler').map((call) =>
    valueAt(call.arguments[0], 'agentCardProvider'),
  );
  for (const provider of providers)
    for (const card of provider ? file.project.flow.functions(provider).flatMap(returnsOf) : [])
      markAsSdkValue(card, ['AgentCard']);
}

function markAssignedValues(file: SourceFile): void {
  for (const { left, right } of file.find('AssignmentExpression')) {
    const target = unwrap(left);
    if (!isMember(target) || /Literal$/.test(right.type)) continue;
    const owners = target.computed || mayHoldData(keyOf(target)) ? shapesOf(target.object) : [];
    markAsSdkValue(right, [...fieldOf(owners, keyOf(target) ?? ''), ...itemsOf(owners)]);
  }
  for (const call of file.calls) {
    const receiver = /^(push|unshift)$/.test(calleeName(call) ?? '') ? receiverOf(call) : undefined;
    if (!receiver) continue;
    const lists = shapesOf(receiver);
    for (const item of call.arguments) {
      if (is(item, 'SpreadElement')) markAsSdkValue(item.argument, lists);
      else markAsSdkValue(item, itemsOf(lists));
    }
  }
}
