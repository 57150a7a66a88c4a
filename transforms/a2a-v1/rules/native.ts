import { functionsOf, sourcesOf } from '../../kit/js/analysis/origins.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  type Call,
  CLASSES,
  calleeName,
  callOf,
  is,
  isFunction,
  keyOf,
  type Node,
  parentOf,
  receiverOf,
  stringOf,
} from '../../kit/js/syntax/nodes.js';
import { perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { changedFieldUsesIn } from '../finders/changed-fields.js';
import { obstaclesIn, RUNS_TASKS } from '../finders/obstacles.js';
import { testedAgainst } from '../model/conditions.js';
import { handledIn } from '../model/field-uses.js';
import { A2A } from '../model/library.js';
import { BUS, CLIENTS, HANDLER, isData, shapeOfKind } from '../model/schema.js';
import {
  callsOfExport,
  exportNameOf,
  holds,
  sdkLiteralOf,
  shapesOf,
  shapesOfType,
  unfollowedIn,
} from '../model/shapes.js';
import { typeAt } from '../model/types.js';

type Stop = (node: Node, message: string) => void;

const isDataShape = (shape: string): boolean => isData(shape.replace(/[[\]]/g, ''));

/** How deep each node was searched in vain. Many calls are given the same literals. */
const searched = perProject(() => new Map<Node, number>());

/** Whether a value is the SDK's data, or a literal that holds some. */
function carriesData(file: SourceFile, node: Node, levels = 4): boolean {
  if (isFunction(node) || (searched(file.project).get(node) ?? -1) >= levels) return false;
  if (shapesOf(node).some(isDataShape)) return true;
  const literals = levels > 0 ? file.project.flow.written(node, 'ObjectExpression', 'ArrayExpression') : [];
  const carries = literals
    .flatMap((literal): (Node | null)[] => (is(literal, 'ObjectExpression') ? literal.properties : literal.elements))
    .flatMap((item) => (is(item, 'ObjectProperty') ? item.value : (item ?? [])))
    .some((item) => carriesData(file, is(item, 'SpreadElement') ? item.argument : item, levels - 1));
  if (!carries) searched(file.project).set(node, levels);
  return carries;
}

/** Whether a call runs code that the rules see or know: the repository's, the SDK's, or a collection's. */
function staysInSight(file: SourceFile, call: Call): boolean {
  const receiver = receiverOf(call);
  if (functionsOf(call.callee).length > 0 || file.project.flow.externals(call.callee, A2A).length > 0) return true;
  if (receiver && holds(receiver, BUS, ...CLIENTS, 'ClientFactory')) return true;
  const isList = /^(push|unshift|concat)$/.test(calleeName(call) ?? '');
  return isList || (receiver !== undefined && sourcesOf(receiver).some(({ kind }) => kind === 'collection'));
}

function findEscapes(file: SourceFile, stop: Stop): void {
  const leaves =
    'This SDK value goes to code that was not rewritten, and now has no `kind`, numbers for states and roles, and `content` in each part.';
  for (const call of file.calls)
    if (call.arguments.some((argument) => carriesData(file, argument)) && !staysInSight(file, call)) stop(call, leaves);
  for (const read of file.members) {
    const isKindTest = keyOf(read) === 'kind' && testedAgainst(read).some((word) => shapeOfKind(stringOf(word)));
    if (isKindTest && !handledIn(file).has(read) && file.project.exposed.has(file.path))
      stop(read, 'If this value comes from the SDK, it has no `kind` any more.');
  }
  for (const { use, key } of changedFieldUsesIn(file))
    stop(use, `\`${key}\` has changed in 1.x, and this use of it is not rewritten.`);
  for (const cast of file.find('TSAsExpression'))
    if (typeAt(cast.expression).shapes.some(isDataShape) && typeAt(cast).shapes.length === 0)
      stop(cast, 'This cast hides an SDK value, whose fields have changed.');
  for (const type of file.find('TSTypeReference', 'TSExpressionWithTypeArguments')) {
    const user = parentOf(type);
    const owner = is(user, 'TSTypeParameterInstantiation') ? parentOf(user) : undefined;
    const isPicked = owner !== undefined && /^(Extract|Exclude|Omit|Pick)</.test(file.textOf(owner));
    const isBuiltOn = isPicked || is(user, 'TSIndexedAccessType', 'TSIntersectionType', 'TSInterfaceDeclaration');
    if (isBuiltOn && shapesOfType(type).some(isDataShape)) stop(type, 'This type is built on the fields of 0.3.');
  }
}

function findServerChanges(file: SourceFile, stop: Stop): void {
  const differs = 'This works differently in 1.x, and is not rewritten.';
  for (const call of callsOfExport(file, 'DefaultRequestHandler')) {
    const [, store, , more] = call.arguments;
    if (more || !store || sourcesOf(store).some(({ kind }) => kind !== 'external'))
      stop(more ?? store ?? call, differs);
  }
  for (const call of callsOfExport(file, 'RequestContext')) stop(call, differs);
  for (const call of callsOfExport(file, 'ClientFactory')) if (call.arguments.length > 0) stop(call, differs);
  for (const { superClass } of file.find(...CLASSES))
    if (superClass && exportNameOf(superClass)) stop(superClass, differs);
  for (const member of file.members) {
    const [key = '', call] = [keyOf(member), callOf(member)];
    if (holds(member.object, HANDLER, 'TaskStore')) stop(member, differs);
    if (holds(member.object, ...CLIENTS) && (!call || key.includes('Push'))) stop(member, differs);
    if (!holds(member.object, BUS) || key === 'finished') continue;
    const [event] = key === 'publish' ? (call?.arguments ?? []) : [];
    const method = functionOf(member);
    const isInExecute = method !== undefined && (keyOf(method) ?? keyOf(parentOf(method))) === 'execute';
    if (!event || shapesOf(event).join() !== 'Message' || !isInExecute) stop(member, RUNS_TASKS);
  }
  for (const literal of file.find('ObjectExpression'))
    if (/Push/.test(sdkLiteralOf(literal)?.shape ?? '')) stop(literal, differs);
}

const stopIn =
  (context: RuleContext): Stop =>
  (node, message) =>
    context.report(node, 'blocker', message);

export const native = defineRule({
  id: 'a2a-v1/native',
  title: 'This cannot be rewritten to 1.x values',
  why: 'The native plan needs every use of the SDK to be accounted for, and peers to see no change. Under `a2aStyle: auto`, one of these is enough to choose the boundary plan. Under `native`, each is left to you.',
  before: 'res.json(task);',
  after: 'res.json(Task.toJSON(task));',
  runOnProject(project, context) {
    for (const { path, offset, message } of obstaclesIn(project))
      context.report(project.file(path)?.at(offset) ?? { path, line: 1 }, 'blocker', message);
    for (const node of unfollowedIn(project))
      context.report(node, 'blocker', 'This value could not be followed to or from the SDK, so it keeps its 0.3 form.');
  },
  run(file, context) {
    findEscapes(file, stopIn(context));
    findServerChanges(file, stopIn(context));
  },
});
