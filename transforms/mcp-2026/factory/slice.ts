import type * as t from '@babel/types';
import { contains, startOf } from '../../kit/edits.js';
import { functionsOf } from '../../kit/js/analysis/origins.js';
import { callOf, is, isFunction, type Node, unwrap, within } from '../../kit/js/syntax/nodes.js';
import { boundBy, referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { bySourceOrder, isInside, othersBeside, statementOf } from '../../kit/js/syntax/statements.js';
import { declaratorOf } from '../../kit/js/syntax/variables.js';
import { lazily } from '../../kit/lazily.js';
import { concernsSession } from '../http/sessions.js';
import { reachedBy, runsWith } from '../syntax/reach.js';
import { importedUses, isConnect, isRegistration, roleOf, usedOnlyWithin } from './uses.js';
import type { VariablePlan } from './variable-print.js';

/** The statements of one block that build a server, told apart from those that only stand between them. */
export interface Slice {
  readonly id: t.Identifier;
  readonly declarator: t.VariableDeclarator;
  /** The statement that declares the server. */
  readonly declaration: Node;
  /** What configures it, and the helpers that only that code needs. In source order. */
  readonly setup: readonly Node[];
  /** The declaration and the setup together, in source order. */
  readonly statements: readonly Node[];
  /** Uses, from anywhere else, of the names that those statements declare. */
  readonly outside: readonly Node[];
  /** Helpers that use the server and are needed both by the setup and elsewhere. */
  readonly shared: readonly Node[];
  readonly exported: boolean;
  /** The plans of the entries that will get their servers from these statements. The first rewrites them. */
  readonly plans: VariablePlan[];
}

export const sliceOf = lazily((id: t.Identifier): Slice | undefined => {
  const declarator = declaratorOf(id);
  return declarator && findSlice(id, declarator);
});

export function declaredBy(statement: Node): t.Identifier[] {
  const inner = is(statement, 'ExportNamedDeclaration') ? statement.declaration : statement;
  if (is(inner, 'VariableDeclaration')) return inner.declarations.flatMap(({ id }) => boundBy(id));
  return is(inner, 'FunctionDeclaration', 'ClassDeclaration') ? boundBy(inner.id) : [];
}

/** A declaration that does nothing until its name is used, so that it can stand anywhere. */
function isHelper(statement: Node): boolean {
  if (!is(statement, 'VariableDeclaration')) return is(statement, 'FunctionDeclaration', 'ClassDeclaration');
  const values = statement.declarations.map(({ init }) => init && unwrap(init));
  return values.every((value) => isFunction(value) || is(value, 'ObjectExpression', 'ArrayExpression'));
}

/** Whether a statement changes the server as it runs, by one of these uses or through a function that it calls. */
export function configures(statement: Node, uses: readonly Node[], seen: readonly Node[] = []): boolean {
  const now = uses.filter((use) => contains(statement, use) && runsWith(use, statement));
  if (now.some((use) => roleOf(use) === 'other')) return true;
  return within(statement, 'Identifier')
    .filter((name) => callOf(name) && runsWith(name, statement))
    .flatMap(functionsOf)
    .filter((fn) => fileOf(fn) === fileOf(statement) && !seen.includes(fn))
    .some((fn) => configures(fn.body, uses, [...seen, fn]));
}

/** Whether a statement is about a connection: it makes one, or keeps track of its transport or session. */
export function isServing(statement: Node): boolean {
  const reached = reachedBy([statement]);
  return reached.some(isConnect) || (concernsSession(statement) && !reached.some(isRegistration));
}

function findSlice(id: t.Identifier, declarator: t.VariableDeclarator): Slice {
  const declaration = statementOf(declarator);
  const siblings = othersBeside(declaration);
  const building = [declaration];
  const usesFrom = (statements: readonly Node[]): Node[] => statements.flatMap(declaredBy).flatMap(referencesTo);
  for (const statement of siblings) {
    const follows = startOf(statement) > startOf(declaration);
    if (follows && configures(statement, usesFrom(building)) && !isServing(statement)) building.push(statement);
  }

  // Helpers that mention the server, or one another, must follow it into the factory.
  const tied: Node[] = [];
  for (let count = -1; count !== tied.length; ) {
    count = tied.length;
    const uses = usesFrom([...building, ...tied]);
    const rest = siblings.filter((statement) => !building.includes(statement) && !tied.includes(statement));
    tied.push(
      ...rest.filter((statement) => declaredBy(statement).length > 0 && uses.some((use) => contains(statement, use))),
    );
  }
  const candidates = tied.filter(
    (statement) => isHelper(statement) && usesFrom([statement]).length > 0 && !isServing(statement),
  );
  const helpers = usedOnlyWithin(building, candidates, (helper) => usesFrom([helper]));

  const statements = [...building, ...helpers].sort(bySourceOrder);
  const local = usesFrom(statements).filter((use) => !isInside(use, statements));
  const exported = is(declaration, 'ExportNamedDeclaration') || local.some((use) => roleOf(use) === 'exports');
  return {
    id,
    declarator,
    declaration,
    setup: statements.filter((statement) => statement !== declaration),
    statements,
    outside: exported ? [...local, ...importedUses(id)] : local,
    shared: tied.filter(
      (helper) => !statements.includes(helper) && usesFrom([helper]).some((use) => isInside(use, statements)),
    ),
    exported,
    plans: [],
  };
}
