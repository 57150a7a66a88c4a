import { readBehind, readsOf } from '../../kit/js/analysis/bindings.js';
import { comparedWith } from '../../kit/js/analysis/comparisons.js';
import { isInTest, sourcesOf } from '../../kit/js/analysis/origins.js';
import { actualOf } from '../../kit/js/analysis/test-runner.js';
import type { Project } from '../../kit/js/project/project.js';
import { isEquality } from '../../kit/js/syntax/expressions.js';
import {
  ancestorsOf,
  type Call,
  calleeName,
  is,
  isCall,
  isMember,
  keyOf,
  type Node,
  parentOf,
  userOf,
} from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf, membersNamed, perProject, propertiesNamed, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { variableOf } from '../../kit/js/syntax/variables.js';
import { isTestFile } from '../../kit/migration.js';
import { erringHandlers } from '../compat/peers.js';
import { codeCaughtAs, isCaughtFromSdk, isRequest, requestsIn } from './caught.js';
import { classesOf, guardsOn } from './guards.js';
import { isBody } from './local-codes.js';

// Where code relies on something of v1's errors that no name in v2 stands for.

export const requestsOf = perProject((project): Call[] =>
  project.moving.flatMap((file) => file.calls).filter(isRequest),
);

export const isAssertion = (node: Node): boolean =>
  isCall(node) &&
  (actualOf(node) !== undefined || /^(assert|t\.assert)\b|\brejects$/.test(fileOf(node).textOf(node.callee)));

/** Where one of these negative codes is written, other than for the `error` of a JSON-RPC message. */
export function numbersIn(project: Project, ...codes: number[]): Node[] {
  const written = new RegExp(codes.map(Math.abs).join('|'));
  return project.parsed
    .filter(({ path, text }) => !project.held.has(path) && written.test(text.replaceAll('_', '')))
    .flatMap((file) => file.match('UnaryExpression', { operator: '-' }))
    .filter(({ argument }) => is(argument, 'NumericLiteral') && codes.includes(-argument.value))
    .filter((number) => {
      const user = userOf(number);
      const object = keyOf(user) === 'code' && user ? parentOf(user) : undefined;
      const owners = comparedWith(number).map((other) => readBehind(other, 'code')?.owner);
      const readsBody = owners.length > 0 && owners.every((owner) => owner && isBody(owner));
      return !readsBody && !(object && keyOf(userOf(object)) === 'error');
    });
}

/** Whether a value may be what a request failed with. */
function isFailure(owner: Node): boolean {
  if (!classesOf(owner).has('McpError')) return guardsOn(owner).length === 0 && isCaughtFromSdk(owner);
  return isCaughtFromSdk(owner) || requestsOf(fileOf(owner).project).some((call) => isInTest(call) === isInTest(owner));
}

const codeReads = perProject((project): Node[] =>
  project.moving.flatMap((file) => readsOf(file, 'code').flatMap(({ node, owner }) => (isFailure(owner) ? node : []))),
);

const expectedCodes = (project: Project): Node[] =>
  project.moving
    .flatMap((file) => propertiesNamed(file, 'code'))
    .filter((property) => ancestorsOf(property).slice(0, 3).some(isAssertion));

/** The numbers of a timeout, a closed connection and a missing resource, where failures are told by their code. */
export const numberedCodes = perProject((project): Node[] => {
  const numbers = requestsOf(project).length > 0 ? numbersIn(project, -32000, -32001, -32002) : [];
  return numbers.length > 0 && codeReads(project).length + expectedCodes(project).length > 0 ? numbers : [];
});

function isOnlyTested(read: Node): boolean {
  const user = userOf(read);
  const name = is(read, 'ObjectProperty') ? read.value : variableOf(user);
  if (is(name, 'Identifier')) return referencesTo(name).every(isOnlyTested);
  if (is(user, 'ConditionalExpression', 'LogicalExpression')) return isOnlyTested(user);
  if (isMember(user) && user.property === read) return true;
  const searched = isCall(user) && /^(includes|has|indexOf)$/.test(calleeName(user) ?? '');
  return searched || (isEquality(user) && !is(user, 'UnaryExpression')) || is(user, 'SwitchStatement', 'IfStatement');
}

/** Where the code of a failure is kept, shown or passed on, so that a string in its place would be seen. */
export const escapingCodes = perProject((project): Node[] =>
  requestsOf(project).length > 0 ? codeReads(project).filter((read) => !isInTest(read) && !isOnlyTested(read)) : [],
);

/** The requests whose failure may become a handler's own, and so reach a client with its code. */
export const relays = perProject((project): Call[] => [
  ...new Set(
    erringHandlers(project)
      .filter((handler) => !isInTest(handler))
      .flatMap(requestsIn),
  ),
]);

/** Where an aborted request is told by the signal's reason. */
export const abortTests = perProject((project): Node[] =>
  project.moving.flatMap((file) => [
    ...file
      .match('StringLiteral', { value: 'AbortError' })
      .filter((literal) => comparedWith(literal).some((other) => isFromAbortable(readBehind(other, 'name')?.owner))),
    ...membersNamed(file, 'reason').filter((member) => comparedWith(member).some(isFromAbortable)),
  ]),
);

function isFromAbortable(error: Node | undefined): boolean {
  const requests = error ? codeCaughtAs(error).flatMap(requestsIn) : [];
  return requests.some((call) => {
    const options = call.arguments.flatMap(sourcesOf).filter(({ kind }) => kind === 'written');
    return fileOf(call).project.flow.member(options, 'signal').length > 0;
  });
}

const SEARCHES = /^(includes|startsWith|indexOf|match|replace|replaceAll|split|RegExp|string(Containing|Matching))$/;

/** The texts and patterns that match this and that something is held against. To strip a prefix needs none. */
export function textsSought(file: SourceFile, pattern: RegExp): Node[] {
  if (!pattern.test(file.text)) return [];
  return file.find('StringLiteral', 'TemplateLiteral', 'RegExpLiteral').filter((node) => {
    if (!pattern.test(file.textOf(node))) return false;
    const user = userOf(node);
    const method = isCall(user) && user.arguments[0] === node ? (calleeName(user) ?? '') : '';
    if (
      isCall(user) &&
      method.startsWith('replace') &&
      is(user.arguments[1], 'StringLiteral') &&
      !user.arguments[1].value
    )
      return false;
    const asserted = isTestFile(file.path) && ancestorsOf(node).some(isAssertion);
    return asserted || SEARCHES.test(method) || is(node, 'RegExpLiteral') || comparedWith(node).length > 0;
  });
}
