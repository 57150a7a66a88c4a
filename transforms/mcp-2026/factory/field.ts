import type * as t from '@babel/types';
import { constructorOf } from '../../kit/js/analysis/flow/members.js';
import { isInTest } from '../../kit/js/analysis/origins.js';
import { rootOf } from '../../kit/js/syntax/chains.js';
import {
  CLASSES,
  closest,
  is,
  isWritten,
  keyOf,
  type Node,
  parentOf,
  unwrap,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import {
  bySourceOrder,
  functionOf,
  isInside,
  othersBeside,
  statementOf,
  statementsAround,
  statementsIn,
} from '../../kit/js/syntax/statements.js';
import { fileAndLineOf, noFactory } from '../entries/refusal.js';
import { outerNamesIn } from '../syntax/bindings.js';
import { runBy } from '../syntax/reach.js';
import { checkNoSecondTimer, type Factory, type FactoryNeed, repeatableEffectsOf, strayUse } from './contract.js';
import { printField } from './field-print.js';
import { givesNewServer, isThisMember, thisMembersIn, valuesOfField } from './fresh.js';
import { checkMovable } from './movable.js';
import { makeOptional } from './print.js';
import { leadsToConnect, needsOwnServer, roleOf, usedOnlyWithin } from './uses.js';

/**
 * A class that holds its server in a field. One server is in use at a time on stdio, so the field can hold that one:
 * the statements that fill and configure it move to a method, which is the factory.
 */
export function fieldFactory(need: FactoryNeed): Factory {
  const field = unwrap(need.server);
  const [owner, key] = [closest(field, ...CLASSES), keyOf(field) ?? ''];
  if (!owner || !isThisMember(field) || need.lifetime !== 'connection')
    throw noFactory('The server is a field of one object, which all requests share');
  const [value, second] = valuesOfField(owner, key);
  if (!value || second || !givesNewServer(value, [value]))
    throw noFactory(`It cannot be shown that \`this.${key}\` is given a new server in one place`);

  const uses = thisMembersIn(owner, key);
  const configures = (statement: Node): boolean =>
    !leadsToConnect(statement) &&
    runBy([statement]).some((node) => uses.some((use) => use === node && roleOf(use) === 'other'));
  const initial = statementsIn(constructorOf(owner)?.body).filter(configures);
  const nearby = statementsAround(field)
    .filter((statement) => isInside(statement, [owner]) && statement !== statementOf(owner))
    .flatMap(othersBeside)
    .filter((statement) => configures(statement) && !initial.includes(statement))
    .sort(bySourceOrder);
  const property = owner.body.body
    .filter((member) => is(member, 'ClassProperty', 'ClassPrivateProperty'))
    .find((member) => keyOf(member) === key);
  const inField = property?.value === value;
  const code = [...(inField ? [value] : []), ...initial, ...nearby];
  if (!isInside(value, code))
    throw noFactory(
      `\`this.${key}\` is given its server at ${fileAndLineOf(value)}, away from the constructor and from this method`,
    );
  checkMovable(initial, field, true);
  checkMovable(nearby, field, true);

  const inside = [...code, ...methodsOnlyFor(owner, code), ...need.released];
  const outside = [...uses.filter((use) => !isInside(use, inside)), ...usesFromOutside(owner, key)];
  const stray = outside.find((use) => roleOf(use) !== 'signals' && !isInTest(use) && !isOnlyReturned(use, owner));
  if (stray) throw strayUse(stray);
  const effects = repeatableEffectsOf(code, need);
  const eager = outside.find(needsOwnServer);
  checkNoSecondTimer(effects, eager);
  if (eager && inField && !constructorOf(owner))
    throw noFactory(`${fileAndLineOf(eager)} needs a server as soon as the object exists`);
  const sibling = initial
    .flatMap((statement) => thisMembersIn(statement))
    .find((node) => isWritten(node) && keyOf(node) !== key && functionOf(node) === constructorOf(owner));
  if (sibling) throw noFactory(`${fileAndLineOf(sibling)} keeps something that is made for the one server`);

  return {
    outerNames: [rootOf(field), ...outerNamesIn(nearby)],
    code,
    effects,
    print(context, indent) {
      if (!eager) for (const use of outside) makeOptional(context, use);
      return printField(context, { owner, key, property, value, initial, nearby, eager: eager !== undefined }, indent);
    },
  };
}

/** The methods that only the server's own setup and handlers call. They run when there is a server. */
function methodsOnlyFor(owner: t.Class, code: readonly Node[]): Node[] {
  const members = thisMembersIn(owner);
  const callsOf = (method: Node): Node[] => [
    ...members.filter((member) => keyOf(member) === keyOf(method)),
    ...usesFromOutside(owner, keyOf(method) ?? '').filter((use) => !isInTest(use)),
  ];
  const methods = owner.body.body.filter(
    (member) => callsOf(member).length > 0 && within(member, 'ThisExpression').length > 0,
  );
  return usedOnlyWithin(code, methods, callsOf);
}

/** Where code outside a class, subclasses included, reads a member of its instances. */
function usesFromOutside(owner: t.Class, key: string): Node[] {
  const { project, path } = fileOf(owner);
  const family = [owner, ...project.flow.facts.subclassesOf(owner)];
  return [...project.graph.withImporters([path])]
    .flatMap((importer) => project.file(importer)?.members ?? [])
    .filter((member) => keyOf(member) === key && !isInside(member, [owner]))
    .filter(({ object }) =>
      project.flow.sources(object).some((value) => value.kind === 'instance' && family.includes(value.node)),
    );
}

/** A getter is harmless while the code that ships does not configure what it gets. */
function isOnlyReturned(use: Node, owner: t.Class): boolean {
  const method = closest(use, 'ClassMethod');
  if (!method || !is(parentOf(use), 'ReturnStatement')) return false;
  const key = keyOf(method) ?? '';
  return usesFromOutside(owner, key).every(isInTest) && thisMembersIn(owner, key).length === 0;
}
