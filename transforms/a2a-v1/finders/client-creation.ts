import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { moduleFormatOf } from '../../kit/js/rewrite/templates.js';
import {
  ancestorsOf,
  annotationOf,
  CLASSES,
  closest,
  is,
  isFunction,
  isMember,
  isWritten,
  keyOf,
  memberOn,
  type Node,
  parentOf,
} from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { isInside } from '../../kit/js/syntax/statements.js';
import { isExported, variableOf } from '../../kit/js/syntax/variables.js';
import { isModulePackage } from '../model/package-config.js';

interface Holder {
  readonly uses: readonly Node[];
  readonly type?: Node;
}

export function canAwaitAt(node: Node): boolean {
  const file = fileOf(node);
  const holder = ancestorsOf(node).find((at) => isFunction(at) || is(at, 'ClassBody'));
  if (holder) return isFunction(holder) && holder.async === true && !isInside(node, holder.params);
  return (
    /\.m[jt]s$/.test(file.path) ||
    (isModulePackage(file) && moduleFormatOf(file) !== 'commonjs' && !file.path.endsWith('.cts'))
  );
}

/** The uses of the constant or the property that a new client is kept in, with its declared type, if all are in sight. */
function holderOf(creation: Node): Holder | undefined {
  const user = parentOf(creation);
  const id = variableOf(user);
  if (id) return isExported(id) ? undefined : { uses: referencesTo(id), type: annotationOf(id) };
  const target =
    is(user, 'AssignmentExpression') && isMember(user.left) && is(user.left.object, 'ThisExpression')
      ? user.left
      : user;
  const owner =
    isMember(target) || is(target, 'ClassProperty', 'ClassPrivateProperty') ? closest(creation, ...CLASSES) : undefined;
  if (!owner) return undefined;
  const key = keyOf(target);
  const named = fileOf(creation)
    .project.files.flatMap((file) => file.members)
    .filter((member) => keyOf(member) === key && member !== target);
  const own = named.filter((member) => is(member.object, 'ThisExpression') && closest(member, ...CLASSES) === owner);
  const declaration = owner.body.body.find((member) => keyOf(member) === key);
  const holdsIt = (member: Node): boolean =>
    sourcesOf(member).some((value) => value.kind === 'external' && value.origin === creation);
  const usedOutside = named.some((member) => !own.includes(member) && !isWritten(member) && holdsIt(member));
  return usedOutside ? undefined : { uses: own, type: declaration && annotationOf(declaration) };
}

/** What keeps a new client, if that is to keep the promise of it and await it at each use. */
export function promiseHolderOf(creation: Node): Holder | undefined {
  const holder = holderOf(creation);
  const awaitsLater = holder?.uses.every((use) => memberOn(use) && canAwaitAt(use) && !isWritten(use));
  // At the top of a module, an early `await` would fail before the code that handles the failure has run.
  return awaitsLater && !(canAwaitAt(creation) && ancestorsOf(creation).some(isFunction)) ? holder : undefined;
}
