import { type Code, endOf, startOf } from '../../kit/edits.js';
import { isInTest } from '../../kit/js/analysis/origins.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { is, type Node, parentOf } from '../../kit/js/syntax/nodes.js';
import { namesIn } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { awaits, functionOf, isInside, siblingsOf, statementOf } from '../../kit/js/syntax/statements.js';
import { bindingOf } from '../../kit/js/syntax/variables.js';
import { lazily } from '../../kit/lazily.js';
import { hasBlankLine, lineChangesOf } from '../rewrite/blank-lines.js';
import { blockCode, bottomOf, insertAbove, moveStatements, replaceMoved, runsOf } from '../rewrite/move.js';
import { outerNamesIn, reserveName } from '../syntax/bindings.js';
import { runBy } from '../syntax/reach.js';
import { isBuiltInRoute } from './contract.js';
import type { Slice } from './slice.js';
import { isConnect, isSafeUnconnected, roleOf } from './uses.js';

/** What becomes of a server's variable, once every entry that connects it has been planned. */
export interface Extraction {
  /** The new function; empty when each entry writes its factory out. */
  readonly name: string;
  readonly async: boolean;
  /** Uses of the variable that no rewrite removes. */
  readonly remaining: readonly Node[];
  /** Whether some code still needs a server that is built up front. */
  readonly kept: boolean;
  /** Whether the variable that is kept is also given each stdio server, for the code that closes it. */
  readonly reassigned: boolean;
  /** Whether the declaration goes to one place, and so can move there rather than be copied. */
  readonly moves: boolean;
}

export const extractionOf = lazily((slice: Slice): Extraction => {
  const file = fileOf(slice.id);
  const { plans } = slice;
  const released = plans.flatMap(({ need, nearby }) => [...need.released, ...nearby]);
  const remaining = slice.outside.filter((use) => !isInside(use, released));
  const stdio = plans.filter(({ need }) => need.lifetime === 'connection');
  const tracked = (use: Node): boolean =>
    roleOf(use) === 'signals' && !isInTest(use) && stdio.some(({ need }) => fileOf(need.server) === fileOf(use));
  // An export that no entry imports may be the package's public API.
  const published = slice.exported && !plans.some(({ imported }) => imported);
  const kept = published || !remaining.every(tracked);
  const named = plans.some(({ inline }) => !inline);
  const files = [file, ...plans.map(({ need }) => fileOf(need.server))];
  const signals = remaining.filter((use) => tracked(use) && fileOf(use) === file);
  const reassigned = kept && signals.length > 0 && signals.every(isSafeUnconnected);
  return {
    name: named ? reserveName(files, 'createServer', 'buildServer', 'createMcpServer') : '',
    async: awaits([slice.declarator, ...slice.setup]),
    remaining,
    kept,
    reassigned,
    moves: !kept && !named && plans.length === 1,
  };
});

/** Edits the statements that build the server, as opposed to the entries that connect it. */
export function rewriteDeclaration(context: RuleContext, slice: Slice, place: Node): void {
  const extraction = extractionOf(slice);
  const list = parentOf(slice.declarator);
  if (extraction.name) writeFunction(context, slice, place);
  else if (extraction.reassigned && is(list, 'VariableDeclaration') && list.kind === 'const')
    context.edit(fileOf(list).at({ start: startOf(list), end: startOf(list) + list.kind.length }), 'let');
}

/** Wraps the statements where the last of them stands, so that all they read is declared above. */
function writeFunction(context: RuleContext, slice: Slice, place: Node): void {
  const { name, async, kept, remaining, reassigned } = extractionOf(slice);
  const file = fileOf(slice.id);
  const { semicolon } = file.style;
  const { plans, statements } = slice;

  // A server that is built for each request is built inside the route, and its factory must stand outside.
  const hoists = plans.every(({ need }) => isBuiltInRoute(need));
  const last = runsOf(statements).at(hoists ? 0 : -1) ?? slice.declaration;
  const indent = file.indentAt(hoists ? place : last);

  const exportKeyword = is(slice.declaration, 'ExportNamedDeclaration') ? 'export ' : '';
  if (exportKeyword)
    context.edit(file.at({ start: slice.declaration.start, end: parentOf(slice.declarator)?.start }), '');
  const imported = plans.some((plan) => plan.imported);
  const commonJs = file.program.sourceType === 'script';
  const stays = kept || !hoists ? last : undefined;
  const lines = [
    ...moveStatements(context, statements, indent + file.style.indent, stays),
    `return ${slice.id.name}${semicolon}`,
  ];
  const spaced = hasBlankLine(file, { start: statements[0]?.start, end: statements.at(-1)?.end });
  const block = blockCode(file, indent, lines, spaced);
  const prefix = async ? 'async ' : '';
  const definition: Code = [
    imported && !commonJs ? 'export ' : '',
    needsArrow(slice, hoists ? place : slice.declaration)
      ? [`const ${name} = ${prefix}() => `, block, semicolon]
      : [`${prefix}function ${name}() `, block],
  ];
  const instance = `${exportKeyword}${reassigned ? 'let' : 'const'} ${slice.id.name} = ${async ? 'await ' : ''}${name}()${semicolon}`;

  if (hoists) insertAbove(context, place, definition, true);
  if (!hoists && indent === '') lineChangesOf(file).spaced.add(startOf(last));
  const trail = !kept && /^[ \t]*\r?\n[ \t]*[^\s}]/.test(file.text.slice(endOf(last))) ? '\n' : '';
  if (!hoists) context.edit(file.at(last), [definition, kept ? `\n\n${indent}${instance}` : trail]);
  else if (kept) replaceMoved(context, file, last, instance);
  const exporting = remaining.findLast((use) => roleOf(use) === 'exports');
  if (imported && commonJs && exporting)
    context.edit(file.at(bottomOf(statementOf(exporting))), `\nmodule.exports.${name} = ${name}${semicolon}`);
}

/** A function declaration has its own `this`, and TypeScript forgets inside it what earlier checks have ruled out. */
function needsArrow(slice: Slice, home: Node): boolean {
  const { statements } = slice;
  const free = outerNamesIn(statements);
  const read = new Set(free.map(bindingOf));
  const siblings = siblingsOf(home);
  const checks = siblings.flatMap((statement) => {
    if (statements.includes(statement)) return [];
    if (is(statement, 'IfStatement')) return statement.test;
    return /^(assert|invariant)/.test(fileOf(statement).textOf(statement)) ? statement : [];
  });
  const narrowed = checks.flatMap(namesIn).some((name) => bindingOf(name) && read.has(bindingOf(name)));
  // A `const` has no value yet for an entry that starts above it.
  const last = Math.max(...statements.map(startOf));
  const startsEarlier = siblings.some((statement) => startOf(statement) < last && runBy([statement]).some(isConnect));
  const typed = fileOf(slice.id).typed && (narrowed || functionOf(home) !== undefined);
  return free.some((use) => is(use, 'ThisExpression')) || (typed && (home !== slice.declaration || !startsEarlier));
}
