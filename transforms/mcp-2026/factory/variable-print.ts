import type * as t from '@babel/types';
import { type Code, endOf, startOf } from '../../kit/edits.js';
import { importsOf } from '../../kit/imports/editor.js';
import { statementsOf } from '../../kit/imports/statements.js';
import { referencesTo } from '../../kit/scope.js';

import { fileOf } from '../../kit/source-file.js';
import { is, keyOf, type Node, parentOf } from '../../kit/syntax.js';
import { bindingOf, isInside, newName, rootOf, statementOf } from '../code/blocks.js';
import { body, copied, gather, insertAbove, moved, remove, topOf } from '../code/move.js';
import { type Extraction, extractionOf, plansOf } from './extraction.js';
import type { Need } from './need.js';
import { arrowFor, awaits, makeOptional, typeOf } from './print.js';
import type { Slice } from './slice.js';
import { roleOf } from './uses.js';

export interface VariablePlan {
  readonly need: Need;
  readonly slice: Slice;
  /** Statements near the entry that configure the server further. */
  readonly nearby: readonly Node[];
  /** Whether the factory is written out at the entry. Otherwise it is a named function. */
  readonly inline: boolean;
  readonly cleanups: readonly t.Identifier[];
  readonly imported?: { readonly specifier: string; readonly local: t.Identifier };
}

export function commitPlan(plan: VariablePlan): void {
  plansOf(plan.slice).push(plan);
}

export function printPlan(plan: VariablePlan, indent: string, place: Node): Code {
  const { need, slice, nearby, inline, cleanups } = plan;
  const file = fileOf(need.server);
  const { semicolon } = file.style;
  const inner = indent + file.style.indent;
  const extraction = extractionOf(slice, place);
  const root = rootOf(need.server);
  const name = file.textOf(root);
  const suffix = file.text.slice(endOf(root), endOf(need.server)).replace(/^!$/, '') + (need.via?.access ?? '');
  const factory = inline ? '' : factoryName(plan, extraction);
  const call = `${extraction.async ? 'await ' : ''}${factory}()`;

  const signals =
    need.lifetime === 'connection'
      ? extraction.remaining.filter((use) => fileOf(use) === file && roleOf(use) === 'signals')
      : [];
  const reuses = signals.length > 0 && extraction.reassigned && !plan.imported;
  const after = [
    ...(reuses ? [] : trackCurrent(plan, signals, factory, extraction)),
    ...cleanups.map(
      (id) => `${file.textOf(need.response ?? id)}.on(${file.quote('close')}, () => ${id.name}())${semicolon}`,
    ),
  ];
  const init = slice.declarator.init ?? slice.declarator;
  const take = extraction.moves ? moved : copied;

  if (!reuses && after.length + nearby.length === 0 && (!inline || slice.setup.length === 0)) {
    if (!inline)
      return suffix === '' ? factory : [extraction.async ? `async () => (${call})` : `() => ${call}`, suffix];
    if (!extraction.kept) remove(slice.declaration);
    const key = slice.declarator.id === slice.id ? '' : `.${keyOf(parentOf(slice.id))}`;
    return arrowFor(init, place, (node) => take(file, node, indent), key + suffix);
  }
  const own = [slice.declaration, ...slice.setup].sort((a, b) => startOf(a) - startOf(b));
  if (inline && !extraction.kept && !extraction.moves) remove(slice.declaration);
  const written = (): Code[] =>
    extraction.moves ? gather(own, inner) : [copied(file, parentOf(slice.declarator) ?? init, inner)];
  const opening = reuses
    ? [[`${name} = `, inline ? copied(file, init, inner) : call, semicolon]]
    : inline
      ? written()
      : [`const ${name} = ${call}${semicolon}`];
  const lines = [...opening, ...gather(nearby, inner), ...after, `return ${name}${suffix}${semicolon}`];
  const async = extraction.async || awaits(nearby);
  return [async ? 'async ' : '', '() => ', body(file, indent, lines, inline && slice.setup.length > 1)];
}

/** The factory's name in the entry's file, which imports it in place of the server if need be. */
function factoryName({ imported, need, nearby }: VariablePlan, { name }: Extraction): string {
  if (!imported) return name;
  const file = fileOf(imported.local);
  const gone = (use: Node): boolean =>
    isInside(use, [...need.released, ...nearby]) || (need.lifetime === 'connection' && roleOf(use) === 'signals');
  if (referencesTo(imported.local).every(gone)) {
    const entry = statementsOf(file)
      .flatMap(({ entries }) => entries)
      .find(({ id }) => id === imported.local);
    const statement = statementOf(imported.local);
    if (entry) importsOf(file).drop(entry);
    else if (!is(statement, 'ImportDeclaration') || statement.specifiers.length === 1) {
      file.replace(imported.local, `{${file.style.pad}${name}${file.style.pad}}`);
      return name;
    }
  }
  return importsOf(file).name(imported.specifier, name);
}

/** Gives code outside the factory a variable that holds the server in use. Returns the lines that fill it. */
function trackCurrent(plan: VariablePlan, signals: readonly Node[], factory: string, { async }: Extraction): string[] {
  return [...new Set(signals.flatMap((use) => bindingOf(use) ?? []))].map((id) => {
    const file = fileOf(id);
    const name = newName([file], `current${id.name.charAt(0).toUpperCase()}${id.name.slice(1)}`);
    for (const use of signals.filter((node) => bindingOf(node) === id)) makeOptional(use, name);
    const returned = `ReturnType<typeof ${factory}>`;
    const type = plan.imported ? (async ? `Awaited<${returned}>` : returned) : typeOf(id);
    const line = `let ${name}${file.typed ? `: ${type} | undefined` : ''}${file.style.semicolon}`;
    const first = [plan.need.server, ...signals]
      .map((use) => topLevelStatement(use))
      .sort((a, b) => topOf(a) - topOf(b))[0];
    insertAbove(plan.imported && first ? first : plan.slice.declaration, line, !plan.inline);
    return `${name} = ${id.name}${file.style.semicolon}`;
  });
}

function topLevelStatement(node: Node): Node {
  const parent = parentOf(node);
  return parent && !is(parent, 'Program') ? topLevelStatement(parent) : node;
}
