import type * as t from '@babel/types';
import { startOf } from '../../kit/edits.js';
import { isInTest } from '../../kit/js/analysis/origins.js';
import { rootOf, unwrapAwait } from '../../kit/js/syntax/chains.js';
import { callOf, closest, is, isCall, type Node, parentOf, stringOf } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import {
  blockOf,
  bySourceOrder,
  functionOf,
  isInside,
  othersBeside,
  siblingsOf,
  soleDeclaration,
  statementOf,
  statementsAround,
} from '../../kit/js/syntax/statements.js';
import { bindingOf, declaratorOf } from '../../kit/js/syntax/variables.js';
import { fileAndLineOf, noFactory } from '../entries/refusal.js';
import { outerNamesIn } from '../syntax/bindings.js';
import { reachedBy } from '../syntax/reach.js';
import {
  checkNoSecondTimer,
  type Factory,
  type FactoryNeed,
  isBuiltInRoute,
  repeatableEffectsOf,
  strayUse,
  wrapperKeysOf,
} from './contract.js';
import { givesNewServer } from './fresh.js';
import { checkMovable } from './movable.js';
import { typeCodeOf } from './print.js';
import { configures, isServing, type Slice, sliceOf } from './slice.js';
import {
  importedUses,
  isImported,
  isRegistration,
  isSafeUnconnected,
  needsOwnServer,
  receivingCall,
  roleOf,
} from './uses.js';
import { printPlan, type VariablePlan } from './variable-print.js';

/** A server in a variable, of this file or another: the statements that build it become the factory. */
export function variableFactory(need: FactoryNeed, local: t.Identifier): Factory {
  const root = rootOf(need.server);
  const imported = isImported(local) ? importOf(local, root) : undefined;
  const slice = sliceOf(imported?.id ?? local);
  const init = slice?.declarator.init;
  if (!slice || !init || !givesNewServer(imported ? slice.id : need.server, [slice.declaration], wrapperKeysOf(need)))
    throw noFactory(
      `It cannot be shown that ${fileAndLineOf(slice?.declarator ?? local)} builds a new server each time it runs`,
    );
  if (!soleDeclaration(slice.declarator))
    throw noFactory(`${fileAndLineOf(slice.declarator)} declares the server together with other variables`);

  const nearby = setupOnTheWay(slice, need.server);
  const others = slice.outside.filter((use) => !isInside(use, [...nearby, need.server, ...need.released]));
  const code = [slice.declaration, ...slice.setup, ...nearby];
  checkMovable(slice.setup, need.server);
  checkMovable(nearby, need.server, true);
  checkOtherUses(slice, need, others, nearby);

  const cleanups = need.lifetime === 'connection' ? [] : cleanupsAmong(slice, need, others);
  const effects = repeatableEffectsOf(code, need, cleanups.length > 0);
  const alone = !slice.exported && others.every((use) => roleOf(use) !== 'serves');
  const beside = siblingsOf(slice.declaration).includes(statementOf(need.server));
  const inFunction = !is(parentOf(slice.declaration), 'Program');
  const inline =
    !imported && (slice.setup.length === 0 || (alone && beside && inFunction && need.lifetime === 'connection'));
  if (need.lifetime === 'connection') {
    checkNoSecondTimer(effects, others.find(needsOwnServer));
    checkSignalsReachServer(slice, need, others, inline);
  } else if (!inline && cleanups.length > 0)
    throw noFactory(
      `${fileAndLineOf(cleanups[0] ?? root)} belongs to one server, and would not be called for the others`,
    );

  const plan: VariablePlan = { need, slice, nearby, inline, cleanups, imported: imported && { ...imported, local } };
  const scoped = isBuiltInRoute(need);
  const needs = inline || scoped ? outerNamesIn(code) : [root, ...outerNamesIn(nearby)];
  return {
    outerNames: [
      ...needs.filter((use) => use === root || !isInside(use, nearby) || bindingOf(use) !== local),
      ...(cleanups.length > 0 && need.response ? [need.response] : []),
    ],
    code,
    effects,
    sharedWith: scoped && !inline ? slice.declaration : undefined,
    commit: () => slice.plans.push(plan),
    print: (context, indent, place) => printPlan(context, plan, indent, place),
  };
}

/** The module-level variable that an imported name stands for, when it is imported straight from its module. */
function importOf(local: t.Identifier, use: Node): { id: t.Identifier; specifier: string } {
  const file = fileOf(local);
  const loaded = declaratorOf(local)?.init;
  const call = loaded && unwrapAwait(loaded);
  const specifier =
    closest(local, 'ImportDeclaration')?.source.value ?? (isCall(call) ? stringOf(call.arguments[0]) : undefined);
  const path = specifier === undefined ? undefined : file.project.resolver.resolve(file.path, specifier);
  const home = path === undefined ? undefined : file.project.file(path);
  const id = home
    ?.find('VariableDeclarator')
    .flatMap(({ id }) => (is(id, 'Identifier') && is(blockOf(id), 'Program') ? id : []))
    .find((candidate) => !isImported(candidate) && importedUses(candidate).includes(use));
  if (!id || specifier === undefined)
    throw noFactory(`\`${local.name}\` is one server that another module builds and shares`);
  return { id, specifier };
}

/** Statements that configure the server in the blocks around the `connect()`, other than the one that declares it. */
function setupOnTheWay(slice: Slice, server: Node): Node[] {
  const usesIn = (statement: Node): Node[] => slice.outside.filter((use) => isInside(use, [statement]));
  const inner = statementsAround(server).filter(
    (statement) => fileOf(statement) !== fileOf(slice.id) || !isInside(slice.id, [parentOf(statement) ?? statement]),
  );
  return inner
    .flatMap(othersBeside)
    .filter((statement) => configures(statement, usesIn(statement)) && !isServing(statement))
    .sort(bySourceOrder);
}

/** Whatever other code does to the one server, the factory's servers must not miss. */
function checkOtherUses(slice: Slice, need: FactoryNeed, others: readonly Node[], nearby: readonly Node[]): void {
  const scoped = isBuiltInRoute(need);
  for (const use of others.filter((node) => !isInTest(node))) {
    const role = roleOf(use);
    const registers = reachedBy([receivingCall(use) ?? statementOf(use)]).some(isRegistration);
    if (role === 'other' && fileOf(use) !== fileOf(slice.id) && registers)
      throw noFactory(`${fileAndLineOf(use)} imports the one server and registers on it`);
    if (role === 'other' && (!scoped || registers)) throw strayUse(use);
    if (role === 'serves' && nearby[0])
      throw noFactory(`${fileAndLineOf(nearby[0])} configures the server that ${fileAndLineOf(use)} also serves`);
  }
  if (nearby[0] && need.released.length === 0)
    throw noFactory(`${fileAndLineOf(nearby[0])} configures the server apart from the code that builds it`);
  const built = Math.max(...slice.setup.map(startOf));
  const early = others.find(
    (use) =>
      !scoped &&
      fileOf(use) === fileOf(slice.id) &&
      functionOf(use) === functionOf(slice.id) &&
      roleOf(use) !== 'exports' &&
      startOf(use) < built,
  );
  if (early) throw noFactory(`${fileAndLineOf(early)} uses the server before it is fully built`);
  const [helper] = slice.shared;
  if (helper && need.lifetime !== 'connection')
    throw noFactory(`Handlers reach the one server through ${fileAndLineOf(helper)}, which other code needs too`);
}

/** The functions that came with the server and that the route calls when it is done with it. */
function cleanupsAmong(slice: Slice, need: FactoryNeed, others: readonly Node[]): t.Identifier[] {
  const uses = others.filter((use) => fileOf(use) === fileOf(slice.id) && bindingOf(use) !== slice.id);
  const awkward = uses.find((use) => {
    const plain = callOf(use)?.arguments.length === 0 || isCall(parentOf(use));
    return (
      !plain || !need.response || need.lifetime === 'process' || !isInside(bindingOf(use) ?? use, [slice.declaration])
    );
  });
  if (awkward) throw noFactory(`${fileAndLineOf(awkward)} belongs to one server, and would not run for the others`);
  return [...new Set(uses.flatMap((use) => bindingOf(use) ?? []))];
}

/** On stdio, code that closes the server or notifies through it must reach the one that is in use. */
function checkSignalsReachServer(slice: Slice, need: FactoryNeed, others: readonly Node[], inline: boolean): void {
  const shipped = others.filter((use) => !isInTest(use));
  const kept = others.some(needsOwnServer);
  for (const use of shipped.filter((node) => roleOf(node) === 'signals')) {
    const id = bindingOf(use);
    const isTheServer = id === bindingOf(rootOf(need.server));
    const withIt = inline && id !== undefined && !kept && isInside(id, [slice.declaration]);
    const sameFile = fileOf(use) === fileOf(need.server);
    const typed =
      !fileOf(use).typed || fileOf(use) !== fileOf(slice.id) || (id !== undefined && typeCodeOf(id) !== undefined);
    const contested =
      (fileOf(use) !== fileOf(slice.id) || !isSafeUnconnected(use)) &&
      shipped.some((other) => roleOf(other) === 'serves' && fileOf(other) === fileOf(use));
    const keepsPattern = kept && !is(slice.declarator.id, 'Identifier');
    if (!sameFile || !(isTheServer || withIt) || !typed || contested || keepsPattern)
      throw noFactory(`${fileAndLineOf(use)} needs the server that is in use, and is out of the factory's reach`);
  }
}
