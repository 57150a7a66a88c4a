import type * as t from '@babel/types';
import { startOf } from '../../kit/edits.js';
import { constructorOf } from '../../kit/flow/members.js';
import { isTestFile } from '../../kit/packages.js';
import { fileOf } from '../../kit/source-file.js';
import {
  CLASSES,
  closest,
  is,
  isWritten,
  keyOf,
  MEMBERS,
  type Node,
  parentOf,
  unwrap,
  within,
} from '../../kit/syntax.js';
import { freeIn, functionOf, isInside, rootOf, statementOf, statementsAround, statementsIn } from '../code/blocks.js';
import { runBy } from '../code/reach.js';
import { noFactory, placeOf } from '../refusal.js';
import { effectsOf } from './effects.js';
import { printField } from './field-print.js';
import { isField, isFresh, valuesOfField } from './fresh.js';
import { checkMovable } from './movable.js';
import { checkRepeatable, type Factory, type Need } from './need.js';
import { makeOptional } from './print.js';
import { leadsToConnect, roleOf } from './uses.js';

/**
 * A class that holds its server in a field. One server is in use at a time on stdio, so the field can hold that one:
 * the statements that fill and configure it move to a method, which is the factory.
 */
export function fieldFactory(need: Need): Factory {
  const field = unwrap(need.server);
  const [owner, key] = [closest(field, ...CLASSES), keyOf(field) ?? ''];
  if (!owner || !isField(field) || need.lifetime !== 'connection')
    throw noFactory('The server is a field of one object, which all requests share');
  const [value, second] = valuesOfField(owner, key);
  if (!value || second || !isFresh(value, [value]))
    throw noFactory(`It cannot be shown that \`this.${key}\` is given a new server in one place`);

  const uses = within(owner, 'MemberExpression').filter((node) => isField(node) && keyOf(node) === key);
  const configures = (statement: Node): boolean =>
    !leadsToConnect(statement) &&
    runBy([statement]).some((node) => uses.some((use) => use === node && roleOf(use) === 'other'));
  const initial = statementsIn(constructorOf(owner)?.body).filter(configures);
  const nearby = statementsAround(field)
    .filter((statement) => isInside(statement, [owner]) && statement !== statementOf(owner))
    .flatMap((statement) =>
      statementsIn(parentOf(statement)).filter((other) => other !== statement && configures(other)),
    )
    .filter((statement) => !initial.includes(statement))
    .sort((a, b) => startOf(a) - startOf(b));
  const property = owner.body.body
    .filter((member) => is(member, 'ClassProperty', 'ClassPrivateProperty'))
    .find((member) => keyOf(member) === key);
  const inField = property?.value === value;
  const code = [...(inField ? [value] : []), ...initial, ...nearby];
  if (!isInside(value, code))
    throw noFactory(
      `\`this.${key}\` is given its server at ${placeOf(value)}, away from the constructor and from this method`,
    );
  checkMovable(initial, field, true);
  checkMovable(nearby, field, true);

  const inside = [...code, ...methodsOnlyFor(owner, code), ...need.released];
  const outside = uses.filter((use) => !isInside(use, inside));
  const foreign = usesFromOutside(owner, key);
  const stray = [...outside, ...foreign].find(
    (use) => roleOf(use) !== 'signals' && !isTestFile(fileOf(use).path) && !isOnlyReturned(use, owner),
  );
  if (stray) throw noFactory(`${placeOf(stray)} uses the server apart from the code that builds it`);
  const effects = effectsOf(code);
  checkRepeatable(effects, need);
  // Tests and getters expect a server as soon as the object exists.
  const eager = [...outside, ...foreign].find((use) => roleOf(use) !== 'signals' || isTestFile(fileOf(use).path));
  if (eager && effects.timer)
    throw noFactory(
      `Building the server starts a timer (${placeOf(effects.timer)}), and ${placeOf(eager)} needs a server of its own`,
    );
  if (eager && inField && !constructorOf(owner))
    throw noFactory(`${placeOf(eager)} needs a server as soon as the object exists`);
  const sibling = initial
    .flatMap((statement) => within(statement, 'MemberExpression'))
    .find(
      (node) => isField(node) && isWritten(node) && keyOf(node) !== key && functionOf(node) === constructorOf(owner),
    );
  if (sibling) throw noFactory(`${placeOf(sibling)} keeps something that is made for the one server`);

  return {
    needs: [rootOf(field), ...freeIn(nearby)],
    code,
    effects,
    commit() {},
    print(indent) {
      if (!eager) for (const use of [...outside, ...foreign]) makeOptional(use);
      return printField({ owner, key, property, value, initial, nearby, eager: eager !== undefined }, indent);
    },
  };
}

/** The methods that only the server's own setup and handlers call. They run when there is a server. */
function methodsOnlyFor(owner: t.Class, code: readonly Node[]): Node[] {
  const members = within(owner, 'MemberExpression').filter(isField);
  const callsOf = (method: Node): Node[] => [
    ...members.filter((member) => keyOf(member) === keyOf(method)),
    ...usesFromOutside(owner, keyOf(method) ?? '').filter((use) => !isTestFile(fileOf(use).path)),
  ];
  let methods = owner.body.body.filter(
    (member) => callsOf(member).length > 0 && within(member, 'ThisExpression').length > 0,
  );
  for (let count = -1; count !== methods.length; ) {
    count = methods.length;
    const inside = [...code, ...methods];
    methods = methods.filter((method) => callsOf(method).every((use) => isInside(use, inside)));
  }
  return methods;
}

/** Where code outside a class, subclasses included, reads a member of its instances. */
function usesFromOutside(owner: t.Class, key: string): Node[] {
  const { project, path } = fileOf(owner);
  const family = [owner, ...project.flow.facts.subclassesOf(owner)];
  return [...project.graph.withImporters([path])]
    .flatMap((importer) => project.file(importer)?.find(...MEMBERS) ?? [])
    .filter((member) => keyOf(member) === key && !isInside(member, [owner]))
    .filter(({ object }) =>
      project.flow.sources(object).some((value) => value.kind === 'instance' && family.includes(value.node)),
    );
}

/** A getter is harmless while the code that ships does not configure what it gets. */
function isOnlyReturned(use: Node, owner: t.Class): boolean {
  const method = closest(use, 'ClassMethod');
  if (!method || !is(parentOf(use), 'ReturnStatement')) return false;
  const callers = usesFromOutside(owner, keyOf(method) ?? '').filter((caller) => !isTestFile(fileOf(caller).path));
  return (
    callers.length === 0 &&
    !within(owner, 'MemberExpression').some((node) => isField(node) && keyOf(node) === keyOf(method))
  );
}
