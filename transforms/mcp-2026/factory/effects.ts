import { referencesTo } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import {
  calleeName,
  callOf,
  closest,
  is,
  isCall,
  isMember,
  isNamed,
  isWritten,
  keyOf,
  memberOn,
  type Node,
  receiverOf,
  userOf,
  within,
} from '../../kit/syntax.js';
import { awaited, bindingOf, functionOf, rootOf } from '../code/blocks.js';
import { runBy } from '../code/reach.js';
import { isServer, pathsOf } from '../sdk.js';
import { isField } from './fresh.js';

// What building a server does besides building it. A factory does all of it again on each call.

export interface Effects {
  readonly listens?: Node;
  readonly timer?: Node;
  /** A listener on `process`. */
  readonly hook?: Node;
  /** A count, a list or a flag outside the factory that a second call would find changed. */
  readonly accumulates?: Node;
  readonly overwrites?: Node;
  /** Made by the factory and changed later by handlers, so it starts afresh with each server. */
  readonly state: readonly Node[];
  /** An object of another library, such as a connection pool. */
  readonly resource?: Node;
  readonly mayThrow: boolean;
}

const MUTATES = /^(push|unshift|pop|shift|splice|set|add|delete|clear)$/;
const PLAIN = /^(URL\w*|\w*Error|Date|RegExp|Promise|Text(En|De)coder|(Weak)?(Map|Set)|Headers|\w*Array)$/;

export function effectsOf(code: readonly Node[]): Effects {
  const run = runBy(code);
  const running = new Set(run);
  const calls = run.filter(isCall);
  const isOuter = (target: Node | undefined): boolean => {
    const id = target && bindingOf(rootOf(target));
    return id !== undefined && !running.has(id) && !functionOf(id)?.params.includes(id) && !isServer(id);
  };
  const writes = run.filter((node) => is(node, 'AssignmentExpression')).filter(({ left }) => isOuter(left));
  const made = run.filter((node) => is(node, 'NewExpression'));
  const isChangedLater = (use: Node): boolean => !running.has(use) && isChanged(use);
  const variables = run.flatMap((node) => (is(node, 'VariableDeclarator') && is(node.id, 'Identifier') ? node.id : []));
  return {
    listens: calls.find((call) => receiverOf(call) && calleeName(call) === 'listen'),
    timer: calls.find((call) => /^(setInterval|watch|watchFile)$/.test(calleeName(call) ?? '')),
    hook: calls.find((call) => isNamed(receiverOf(call), 'process') && /^(on|once)$/.test(calleeName(call) ?? '')),
    accumulates:
      writes.find(({ operator, right }) => operator === '+=' || is(right, 'BooleanLiteral')) ??
      run.find((node) => is(node, 'UpdateExpression') && isOuter(node.argument)) ??
      calls.find((call) => /^(push|unshift)$/.test(calleeName(call) ?? '') && isOuter(receiverOf(call))),
    overwrites: writes.find(({ operator }) => operator === '='),
    state: [
      ...variables.filter((id) => pathsOf(id).length === 0 && referencesTo(id).some(isChangedLater)),
      ...made.filter((call) => fieldsOf(call.callee).some(isChangedLater) || isHandedOn(call)),
    ],
    resource: made.find((call) => isForeign(call.callee)),
    mayThrow: run.some((node) => is(node, 'ThrowStatement', 'AwaitExpression')),
  };
}

/** Whether a use of a variable or a field changes it, or something inside it. */
function isChanged(use: Node): boolean {
  if (isWritten(use)) return true;
  const member = memberOn(use);
  if (!member) return false;
  return callOf(member) ? MUTATES.test(keyOf(member) ?? '') && isCollection(use) : isChanged(member);
}

/** `client.delete(id)` changes nothing that the server holds. */
function isCollection(node: Node): boolean {
  const sources = fileOf(node).project.flow.sources(node);
  return sources.some(
    (value) => value.kind === 'collection' || (value.kind === 'written' && is(value.node, 'ArrayExpression')),
  );
}

function fieldsOf(callee: Node): Node[] {
  const classes = fileOf(callee).project.flow.written(callee, 'ClassDeclaration', 'ClassExpression');
  return classes
    .flatMap((owner) => within(owner, 'MemberExpression').filter(isField))
    .filter((field) => !isServer(field));
}

/** An empty map or set that is made as an argument is there to be filled. */
function isHandedOn(call: Node): boolean {
  const user = userOf(call);
  const argument =
    isCall(user) || (is(user, 'ObjectProperty') && isCall(userOf(closest(user, 'ObjectExpression') ?? user)));
  return argument && isCall(call) && call.arguments.length === 0 && /^(Map|Set)$/.test(calleeName(call) ?? '');
}

function isForeign(callee: Node): boolean {
  const inner = awaited(callee);
  const name = isMember(inner) ? keyOf(inner) : is(inner, 'Identifier') ? inner.name : undefined;
  const sources = fileOf(callee).project.flow.sources(callee);
  return !PLAIN.test(name ?? '') && pathsOf(callee).length === 0 && sources.some(({ kind }) => kind !== 'written');
}
