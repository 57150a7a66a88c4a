import { declarationOf, isBindingName, spaceOf } from '../../kit/scope.js';
import { perFile, type SourceFile } from '../../kit/source-file.js';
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
  nameOf,
  parentOf,
  userOf,
  wrapped,
} from '../../kit/syntax.js';
import { V1 } from '../../mcp/targets.js';
import { actualOf } from '../doubles/runner.js';
import table from '../tables/routes.json' with { type: 'json' };

export const BASE = 'OAuthError';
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
    const [value] = file.project.flow.sources(node);
    const isOld = value?.kind === 'external' && value.specifier.startsWith(V1) && OAUTH_CLASSES.has(value.path);
    return isOld ? [{ node, name: value.path, role: roleOf(node, value.path) }] : [];
  }),
);

function candidatesIn(file: SourceFile): Node[] {
  const imported = file.find('Identifier').filter((name) => {
    const declaration = isBindingName(name) ? declarationOf(name) : undefined;
    const entry = declaration && declaration !== name ? parentOf(declaration) : undefined;
    const original = is(entry, 'ImportSpecifier')
      ? nameOf(entry.imported)
      : is(entry, 'ObjectProperty')
        ? keyOf(entry)
        : undefined;
    return (
      original !== undefined && (/Error/.test(original) || is(parentOf(name), 'NewExpression', 'BinaryExpression'))
    );
  });
  const picked = file
    .find(...MEMBERS, 'TSQualifiedName')
    .filter((node) => OAUTH_CLASSES.has(is(node, 'TSQualifiedName') ? node.right.name : (keyOf(node) ?? '')));
  return [...imported, ...picked];
}

function roleOf(node: Node, name: string): ErrorUse['role'] {
  const [self, user] = [wrapped(node), userOf(node)];
  if (spaceOf(node) === 'type' && !closest(node, 'TSTypeQuery')) return 'name';
  if (is(user, 'NewExpression') && user.callee === self)
    return name === BASE ? 'stuck' : name === CUSTOM ? 'name' : 'made';
  if (isClass(user)) return 'stuck';
  if (name === BASE) return 'name';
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
