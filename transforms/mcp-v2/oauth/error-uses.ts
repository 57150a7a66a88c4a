import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { actualOf } from '../../kit/js/analysis/test-runner.js';
import {
  calleeName,
  closest,
  is,
  isCall,
  isClass,
  isRepeatable,
  keyOf,
  MEMBERS,
  memberOn,
  type Node,
  parentOf,
  userOf,
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { pickedNameOf, spaceOf } from '../../kit/js/syntax/scope.js';
import { perFile, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { v1PathOf } from '../sdk.js';
import table from '../tables/routes.json' with { type: 'json' };

export const OAUTH_ERROR = 'OAuthError';
const CUSTOM = 'CustomOAuthError';
export const OAUTH_CLASSES = new Set(Object.keys(table['server/auth/errors']).filter((name) => name.endsWith('Error')));

/** The member of `OAuthErrorCode` that stands for one of v1's subclasses. */
export const codeOf = (name: string): string => (name === 'ServerError' ? name : name.replace(/Error$/, ''));

export interface ErrorUse {
  readonly node: Node;
  readonly name: string;
  /** `stuck` is a use that one class with a code cannot express, such as a subclass or a table of classes. */
  readonly role: 'made' | 'tested' | 'asserted' | 'code' | 'name' | 'stuck';
}

/** Every mention of one of v1's OAuth error classes, imports aside. */
export const errorUsesIn = perFile((file): ErrorUse[] =>
  candidatesIn(file).flatMap((node) => {
    const name = v1PathOf(sourcesOf(node)[0]);
    return OAUTH_CLASSES.has(name) ? [{ node, name, role: roleOf(node, name) }] : [];
  }),
);

function candidatesIn(file: SourceFile): Node[] {
  const imported = file.find('Identifier').filter((name) => {
    const original = pickedNameOf(name);
    return original && (/Error/.test(original) || is(parentOf(name), 'NewExpression', 'BinaryExpression'));
  });
  const picked = file
    .find(...MEMBERS, 'TSQualifiedName')
    .filter((node) => OAUTH_CLASSES.has(is(node, 'TSQualifiedName') ? node.right.name : (keyOf(node) ?? '')));
  return [...imported, ...picked];
}

function roleOf(node: Node, name: string): ErrorUse['role'] {
  const [self, user] = [wrapped(node), userOf(node)];
  if (spaceOf(node) === 'type' && !closest(node, 'TSTypeQuery')) return 'name';
  if (is(user, 'NewExpression') && user.callee === self) {
    if (name === OAUTH_ERROR) return 'stuck';
    return name === CUSTOM ? 'name' : 'made';
  }
  if (isClass(user)) return 'stuck';
  if (name === OAUTH_ERROR) return 'name';
  if (name === CUSTOM) return 'stuck';
  if (is(user, 'BinaryExpression') && user.operator === 'instanceof')
    return isRepeatable(user.left) ? 'tested' : 'stuck';
  if (keyOf(memberOn(node)) === 'errorCode') return 'code';
  if (!isCall(user)) return 'stuck';
  const matcher = calleeName(user) ?? '';
  const asserted = actualOf(user)
    ? /^to(Throw(Error)?|BeInstanceOf)$/.test(matcher)
    : /^(rejects|throws)$/.test(matcher) && user.arguments[1] === self;
  return asserted ? 'asserted' : 'stuck';
}
