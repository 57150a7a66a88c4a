import { sourcesOf, writtenNodeOf } from '../../kit/js/analysis/origins.js';
import { callNamed, receiverIfCalled, rootOf } from '../../kit/js/syntax/chains.js';
import type { Call } from '../../kit/js/syntax/nodes.js';
import {
  CLASSES,
  callOf,
  closest,
  is,
  isCall,
  isNamed,
  isWritten,
  keyOf,
  memberOn,
  type Node,
  userOf,
} from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { bindingOf, variableOf } from '../../kit/js/syntax/variables.js';
import { isServer, pathsOf } from '../sdk.js';
import { runBy } from '../syntax/reach.js';
import { thisMembersIn } from './fresh.js';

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
  const variables = run.flatMap((node) => variableOf(node) ?? []);
  return {
    listens: calls.find((call) => receiverIfCalled(call, /^listen$/)),
    timer: calls.find((call) => callNamed(call, /^(setInterval|watch|watchFile)$/)),
    hook: calls.find((call) => isNamed(receiverIfCalled(call, /^(on|once)$/), 'process')),
    accumulates:
      writes.find(({ operator, right }) => operator === '+=' || is(right, 'BooleanLiteral')) ??
      run.find((node) => is(node, 'UpdateExpression') && isOuter(node.argument)) ??
      calls.find((call) => isOuter(receiverIfCalled(call, /^(push|unshift)$/))),
    overwrites: writes.find(({ operator }) => operator === '='),
    state: [
      ...variables.filter((id) => pathsOf(id).length === 0 && referencesTo(id).some(isChangedLater)),
      ...made.filter((call) => fieldsOf(call.callee).some(isChangedLater) || isEmptyCollectionArgument(call)),
    ],
    resource: made.find(makesOtherLibraryObject),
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
  return sourcesOf(node).some((value) => value.kind === 'collection' || is(writtenNodeOf(value), 'ArrayExpression'));
}

function fieldsOf(callee: Node): Node[] {
  const classes = fileOf(callee).project.flow.written(callee, ...CLASSES);
  return classes.flatMap((owner) => thisMembersIn(owner)).filter((field) => !isServer(field));
}

/** An empty map or set that is made as an argument is there to be filled. */
function isEmptyCollectionArgument(call: Node): boolean {
  const user = userOf(call);
  const argument =
    isCall(user) || (is(user, 'ObjectProperty') && isCall(userOf(closest(user, 'ObjectExpression') ?? user)));
  return argument && callNamed(call, /^(Map|Set)$/)?.arguments.length === 0;
}

function makesOtherLibraryObject(call: Call): boolean {
  const { callee } = call;
  return (
    !callNamed(call, PLAIN) && pathsOf(callee).length === 0 && sourcesOf(callee).some(({ kind }) => kind !== 'written')
  );
}
