import type * as t from '@babel/types';
import { startOf } from '../../kit/edits.js';
import { isTestFile } from '../../kit/packages.js';
import { fileOf } from '../../kit/source-file.js';
import { callOf, closest, is, isCall, type Node, parentOf, stringOf } from '../../kit/syntax.js';
import {
  awaited,
  bindingOf,
  declaratorOf,
  freeIn,
  functionOf,
  isInside,
  rootOf,
  statementsAround,
  statementsIn,
} from '../code/blocks.js';
import { reachedBy } from '../code/reach.js';
import { noFactory, placeOf } from '../refusal.js';
import { effectsOf } from './effects.js';
import { isFresh } from './fresh.js';
import { checkMovable } from './movable.js';
import { checkRepeatable, type Factory, keysOf, type Need } from './need.js';
import { typeOf } from './print.js';
import { configures, isServing, type Slice, sliceOf } from './slice.js';
import { importedUses, isImported, isRegistration, isSafeUnconnected, receivingCall, roleOf } from './uses.js';
import { commitPlan, printPlan, type VariablePlan } from './variable-print.js';

/** A server in a variable, of this file or another: the statements that build it become the factory. */
export function variableFactory(need: Need, local: t.Identifier): Factory {
  const root = rootOf(need.server);
  const imported = isImported(local) ? importOf(local, root) : undefined;
  const slice = sliceOf(imported?.id ?? local);
  const init = slice?.declarator.init;
  if (!slice || !init || !isFresh(imported ? slice.id : need.server, [slice.declaration], keysOf(need)))
    throw noFactory(
      `It cannot be shown that ${placeOf(slice?.declarator ?? local)} builds a new server each time it runs`,
    );
  const list = parentOf(slice.declarator);
  if (!is(list, 'VariableDeclaration') || list.declarations.length > 1)
    throw noFactory(`${placeOf(slice.declarator)} declares the server together with other variables`);

  const nearby = setupOnTheWay(slice, need.server);
  const outside = slice.outside.filter((use) => !isInside(use, nearby));
  const others = outside.filter((use) => !isInside(use, [need.server, ...need.released]));
  const home = [slice.declaration, ...slice.setup];
  const code = [...home, ...nearby];
  checkMovable(slice.setup, need.server);
  checkMovable(nearby, need.server, true);
  checkOthers(slice, need, others, nearby);

  const cleanups = need.lifetime === 'connection' ? [] : cleanupsAmong(slice, need, others);
  const effects = effectsOf(code);
  checkRepeatable(effects, need, cleanups.length > 0);
  const alone = !slice.exported && others.every((use) => roleOf(use) !== 'serves');
  const beside = statementsIn(parentOf(slice.declaration)).includes(statementsAround(need.server)[0] ?? root);
  const inFunction = !is(parentOf(slice.declaration), 'Program');
  const inline =
    !imported && (slice.setup.length === 0 || (alone && beside && inFunction && need.lifetime === 'connection'));
  if (need.lifetime === 'connection') checkStdio(slice, need, others, inline, effects.timer);
  else if (!inline && cleanups.length > 0)
    throw noFactory(`${placeOf(cleanups[0] ?? root)} belongs to one server, and would not be called for the others`);

  const plan: VariablePlan = { need, slice, nearby, inline, cleanups, imported: imported && { ...imported, local } };
  const scoped = need.lifetime === 'request' || need.lifetime === 'session';
  const needs = inline || scoped ? freeIn(code) : [root, ...freeIn(nearby)];
  return {
    needs: [
      ...needs.filter((use) => use === root || !isInside(use, nearby) || bindingOf(use) !== local),
      ...(cleanups.length > 0 && need.response ? [need.response] : []),
    ],
    code,
    effects,
    sharedWith: scoped && !inline ? slice.declaration : undefined,
    commit: () => commitPlan(plan),
    print: (indent, place) => printPlan(plan, indent, place),
  };
}

/** The module-level variable that an imported name stands for, when it is imported straight from its module. */
function importOf(local: t.Identifier, use: Node): { id: t.Identifier; specifier: string } {
  const file = fileOf(local);
  const loaded = declaratorOf(local)?.init;
  const call = loaded && awaited(loaded);
  const specifier =
    closest(local, 'ImportDeclaration')?.source.value ?? (isCall(call) ? stringOf(call.arguments[0]) : undefined);
  const path = specifier === undefined ? undefined : file.project.resolver.resolve(file.path, specifier);
  const home = path === undefined ? undefined : file.project.file(path);
  const id = home
    ?.find('VariableDeclarator')
    .flatMap(({ id }) => (is(id, 'Identifier') && is(parentOf(statementsAround(id)[0] ?? id), 'Program') ? id : []))
    .find((candidate) => !isImported(candidate) && importedUses(candidate).includes(use));
  if (!id || specifier === undefined)
    throw noFactory(`\`${local.name}\` is one server that another module builds and shares`);
  return { id, specifier };
}

/** Statements that configure the server in the blocks around the `connect()`, other than the one that declares it. */
function setupOnTheWay(slice: Slice, server: Node): Node[] {
  const path = statementsAround(server);
  const uses = slice.outside.filter((use) => fileOf(use) === fileOf(server));
  const inner = path.filter(
    (statement) => fileOf(statement) !== fileOf(slice.id) || !isInside(slice.id, [parentOf(statement) ?? statement]),
  );
  return inner
    .flatMap((statement) => statementsIn(parentOf(statement)).filter((other) => other !== statement))
    .filter(
      (statement) =>
        configures(
          statement,
          uses.filter((use) => isInside(use, [statement])),
        ) && !isServing(statement),
    )
    .sort((a, b) => startOf(a) - startOf(b));
}

/** Whatever other code does to the one server, the factory's servers must not miss. */
function checkOthers(slice: Slice, need: Need, others: readonly Node[], nearby: readonly Node[]): void {
  const scoped = need.lifetime === 'request' || need.lifetime === 'session';
  for (const use of others.filter((node) => !isTestFile(fileOf(node).path))) {
    const role = roleOf(use);
    const registers = reachedBy([receivingCall(use) ?? statementsAround(use)[0] ?? use]).some(isRegistration);
    if (role === 'other' && fileOf(use) !== fileOf(slice.id) && registers)
      throw noFactory(`${placeOf(use)} imports the one server and registers on it`);
    if (role === 'other' && (!scoped || registers))
      throw noFactory(`${placeOf(use)} uses the server apart from the code that builds it`);
    if (role === 'serves' && nearby[0])
      throw noFactory(`${placeOf(nearby[0])} configures the server that ${placeOf(use)} also serves`);
  }
  if (nearby[0] && need.released.length === 0)
    throw noFactory(`${placeOf(nearby[0])} configures the server apart from the code that builds it`);
  const built = Math.max(...slice.setup.map(startOf));
  const early = others.find(
    (use) =>
      !scoped &&
      fileOf(use) === fileOf(slice.id) &&
      functionOf(use) === functionOf(slice.id) &&
      roleOf(use) !== 'exports' &&
      startOf(use) < built,
  );
  if (early) throw noFactory(`${placeOf(early)} uses the server before it is fully built`);
  const [helper] = slice.shared;
  if (helper && need.lifetime !== 'connection')
    throw noFactory(`Handlers reach the one server through ${placeOf(helper)}, which other code needs too`);
}

/** The functions that came with the server and that the route calls when it is done with it. */
function cleanupsAmong(slice: Slice, need: Need, others: readonly Node[]): t.Identifier[] {
  const uses = others.filter((use) => fileOf(use) === fileOf(slice.id) && bindingOf(use) !== slice.id);
  const awkward = uses.find((use) => {
    const plain = callOf(use)?.arguments.length === 0 || isCall(parentOf(use));
    return (
      !plain || !need.response || need.lifetime === 'process' || !isInside(bindingOf(use) ?? use, [slice.declaration])
    );
  });
  if (awkward) throw noFactory(`${placeOf(awkward)} belongs to one server, and would not run for the others`);
  return [...new Set(uses.flatMap((use) => bindingOf(use) ?? []))];
}

/** On stdio, code that closes the server or notifies through it must reach the one that is in use. */
function checkStdio(slice: Slice, need: Need, others: readonly Node[], inline: boolean, timer: Node | undefined): void {
  const shipped = others.filter((use) => !isTestFile(fileOf(use).path));
  const kept = others.find((use) => roleOf(use) !== 'signals' || isTestFile(fileOf(use).path));
  if (kept && timer)
    throw noFactory(
      `Building the server starts a timer (${placeOf(timer)}), and ${placeOf(kept)} needs a server of its own`,
    );
  for (const use of shipped.filter((node) => roleOf(node) === 'signals')) {
    const id = bindingOf(use);
    const isTheServer = id === bindingOf(rootOf(need.server));
    const withIt = inline && id !== undefined && !kept && isInside(id, [slice.declaration]);
    const sameFile = fileOf(use) === fileOf(need.server);
    const typed =
      !fileOf(use).typed || fileOf(use) !== fileOf(slice.id) || (id !== undefined && typeOf(id) !== undefined);
    const contested =
      (fileOf(use) !== fileOf(slice.id) || !isSafeUnconnected(use)) &&
      shipped.some((other) => roleOf(other) === 'serves' && fileOf(other) === fileOf(use));
    if (
      !sameFile ||
      !(isTheServer || withIt) ||
      !typed ||
      contested ||
      (kept && !is(slice.declarator.id, 'Identifier'))
    )
      throw noFactory(`${placeOf(use)} needs the server that is in use, and is out of the factory's reach`);
  }
}
