import type * as t from '@babel/types';
import { type Code, endOf } from '../../kit/edits.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { statementsOf } from '../../kit/js/rewrite/imports/statements.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { rootOf } from '../../kit/js/syntax/chains.js';
import { is, keyOf, type Node, parentOf } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { awaits, isInside, statementOf, statementsAround } from '../../kit/js/syntax/statements.js';
import { bindingOf } from '../../kit/js/syntax/variables.js';
import {
  blockCode,
  copiedCode,
  insertAbove,
  movedCode,
  moveStatements,
  removeStatement,
  topOf,
} from '../rewrite/move.js';
import { reserveName } from '../syntax/bindings.js';
import type { FactoryNeed } from './contract.js';
import { type Extraction, extractionOf, rewriteDeclaration } from './extraction.js';
import { arrowFor, makeOptional, typeCodeOf } from './print.js';
import type { Slice } from './slice.js';
import { roleOf } from './uses.js';

export interface VariablePlan {
  readonly need: FactoryNeed;
  readonly slice: Slice;
  /** Statements near the entry that configure the server further. */
  readonly nearby: readonly Node[];
  /** Whether the factory is written out at the entry. Otherwise it is a named function. */
  readonly inline: boolean;
  readonly cleanups: readonly t.Identifier[];
  readonly imported?: { readonly specifier: string; readonly local: t.Identifier };
}

export function printPlan(context: RuleContext, plan: VariablePlan, indent: string, place: Node): Code {
  const { need, slice, nearby, inline, cleanups } = plan;
  const file = fileOf(need.server);
  const { semicolon } = file.style;
  const inner = indent + file.style.indent;
  const extraction = extractionOf(slice);
  if (plan === slice.plans[0]) rewriteDeclaration(context, slice, place);
  const root = rootOf(need.server);
  const name = file.textOf(root);
  const suffix = file.text.slice(endOf(root), endOf(need.server)).replace(/^!$/, '') + (need.via?.access ?? '');
  const factory = inline ? '' : factoryName(context, plan, extraction);
  const call = `${extraction.async ? 'await ' : ''}${factory}()`;

  const signals =
    need.lifetime === 'connection'
      ? extraction.remaining.filter((use) => fileOf(use) === file && roleOf(use) === 'signals')
      : [];
  const reuses = signals.length > 0 && extraction.reassigned && !plan.imported;
  const after = [
    ...(reuses ? [] : trackCurrent(context, plan, signals, factory)),
    ...cleanups.map(
      (id) => `${file.textOf(need.response ?? id)}.on(${file.quote('close')}, () => ${id.name}())${semicolon}`,
    ),
  ];
  const init = slice.declarator.init ?? slice.declarator;
  const take = (node: Node): Code =>
    extraction.moves ? movedCode(context, file, node, indent) : copiedCode(file, node, indent);

  if (!reuses && after.length + nearby.length === 0 && (!inline || slice.setup.length === 0)) {
    if (!inline)
      return suffix === '' ? factory : [extraction.async ? `async () => (${call})` : `() => ${call}`, suffix];
    if (!extraction.kept) removeStatement(context, slice.declaration);
    const key = slice.declarator.id === slice.id ? '' : `.${keyOf(parentOf(slice.id))}`;
    return arrowFor(init, place, take, key + suffix);
  }
  if (inline && !extraction.kept && !extraction.moves) removeStatement(context, slice.declaration);
  const opening = (): Code[] => {
    if (reuses) return [[`${name} = `, inline ? copiedCode(file, init, inner) : call, semicolon]];
    if (!inline) return [`const ${name} = ${call}${semicolon}`];
    return extraction.moves
      ? moveStatements(context, slice.statements, inner)
      : [copiedCode(file, parentOf(slice.declarator) ?? init, inner)];
  };
  const lines = [
    ...opening(),
    ...moveStatements(context, nearby, inner),
    ...after,
    `return ${name}${suffix}${semicolon}`,
  ];
  const async = extraction.async || awaits(nearby);
  return [async ? 'async ' : '', '() => ', blockCode(file, indent, lines, inline && slice.setup.length > 1)];
}

/** The factory's name in the entry's file, which imports it in place of the server if need be. */
function factoryName(context: RuleContext, { imported, need, nearby }: VariablePlan, { name }: Extraction): string {
  if (!imported) return name;
  const file = fileOf(imported.local);
  const gone = (use: Node): boolean =>
    isInside(use, [...need.released, ...nearby]) || (need.lifetime === 'connection' && roleOf(use) === 'signals');
  if (referencesTo(imported.local).every(gone)) {
    const entry = statementsOf(file)
      .flatMap(({ entries }) => entries)
      .find(({ id }) => id === imported.local);
    const statement = statementOf(imported.local);
    if (entry) importsOf(file).drop(context, entry);
    else if (!is(statement, 'ImportDeclaration') || statement.specifiers.length === 1) {
      context.edit(imported.local, `{${file.style.pad}${name}${file.style.pad}}`);
      return name;
    }
  }
  return importsOf(file).name(imported.specifier, name);
}

/** Gives code outside the factory a variable that holds the server in use. Returns the lines that fill it. */
function trackCurrent(context: RuleContext, plan: VariablePlan, signals: readonly Node[], factory: string): string[] {
  return [...new Set(signals.flatMap((use) => bindingOf(use) ?? []))].map((id) => {
    const file = fileOf(id);
    const name = reserveName([file], `current${id.name.charAt(0).toUpperCase()}${id.name.slice(1)}`);
    for (const use of signals.filter((node) => bindingOf(node) === id)) makeOptional(context, use, name);
    const returned = `ReturnType<typeof ${factory}>`;
    const built = extractionOf(plan.slice).async ? `Awaited<${returned}>` : returned;
    const type = plan.imported ? built : typeCodeOf(id);
    const line = `let ${name}${file.typed ? `: ${type} | undefined` : ''}${file.style.semicolon}`;
    const first = [plan.need.server, ...signals]
      .map((use) => statementsAround(use).at(-1) ?? use)
      .sort((a, b) => topOf(a) - topOf(b))[0];
    insertAbove(context, plan.imported && first ? first : plan.slice.declaration, line, !plan.inline);
    return `${name} = ${id.name}${file.style.semicolon}`;
  });
}
