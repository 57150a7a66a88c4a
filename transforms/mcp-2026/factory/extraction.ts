import { type Code, endOf, startOf } from '../../kit/edits.js';
import { isTestFile } from '../../kit/packages.js';
import { fileOf, perFile } from '../../kit/source-file.js';
import { is, type Node, parentOf } from '../../kit/syntax.js';
import { lineChangesOf } from '../code/blank-lines.js';
import {
  bindingOf,
  freeIn,
  functionOf,
  isInside,
  namesIn,
  newName,
  statementOf,
  statementsIn,
} from '../code/blocks.js';
import { body, bottomOf, gather, insertAbove, runsOf, supplant } from '../code/move.js';
import { runBy } from '../code/reach.js';
import { awaits } from './print.js';
import type { Slice } from './slice.js';
import { isConnect, isSafeUnconnected, roleOf } from './uses.js';
import type { VariablePlan } from './variable-print.js';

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

const plans = perFile(() => new Map<Slice, VariablePlan[]>());
const extractions = perFile(() => new Map<Slice, Extraction>());

export function plansOf(slice: Slice): VariablePlan[] {
  const known = plans(fileOf(slice.id));
  known.set(slice, known.get(slice) ?? []);
  return known.get(slice) ?? [];
}

/** Edits the declaration's side the first time that it is asked for. */
export function extractionOf(slice: Slice, place: Node): Extraction {
  const known = extractions(fileOf(slice.id));
  const extraction = known.get(slice) ?? extract(slice, place);
  known.set(slice, extraction);
  return extraction;
}

function extract(slice: Slice, place: Node): Extraction {
  const file = fileOf(slice.id);
  const all = plansOf(slice);
  const released = all.flatMap(({ need, nearby }) => [...need.released, ...nearby]);
  const remaining = slice.outside.filter((use) => !isInside(use, released));
  const stdio = all.filter(({ need }) => need.lifetime === 'connection');
  const tracked = (use: Node): boolean =>
    roleOf(use) === 'signals' &&
    !isTestFile(fileOf(use).path) &&
    stdio.some(({ need }) => fileOf(need.server) === fileOf(use));
  // An export that no entry imports may be the package's public API.
  const published = slice.exported && !all.some(({ imported }) => imported);
  const kept = published || !remaining.every(tracked);
  const named = all.some(({ inline }) => !inline);
  const files = [file, ...all.map(({ need }) => fileOf(need.server))];
  const signals = remaining.filter((use) => tracked(use) && fileOf(use) === file);
  const reassigned = kept && signals.length > 0 && signals.every(isSafeUnconnected);
  const extraction = {
    name: named ? newName(files, 'createServer', 'buildServer', 'createMcpServer') : '',
    async: awaits([slice.declarator, ...slice.setup]),
    remaining,
    kept,
    reassigned,
    moves: !kept && !named && all.length === 1,
  };

  const list = parentOf(slice.declarator);
  if (named) writeFunction(slice, extraction, place);
  else if (reassigned && is(list, 'VariableDeclaration') && list.kind === 'const')
    file.replace({ start: startOf(list), end: startOf(list) + list.kind.length }, 'let');
  return extraction;
}

/** Wraps the statements where the last of them stands, so that all they read is declared above. */
function writeFunction(slice: Slice, { name, async, kept, remaining, reassigned }: Extraction, place: Node): void {
  const file = fileOf(slice.id);
  const { semicolon } = file.style;
  const all = plansOf(slice);
  const statements = [slice.declaration, ...slice.setup].sort((a, b) => startOf(a) - startOf(b));

  // A server that is built for each request is built inside the route, and its factory must stand outside.
  const hoists = all.every(({ need }) => need.lifetime === 'request' || need.lifetime === 'session');
  const last = runsOf(statements).at(hoists ? 0 : -1) ?? slice.declaration;
  const indent = file.indentAt(hoists ? place : last);

  const exportKeyword = is(slice.declaration, 'ExportNamedDeclaration') ? 'export ' : '';
  if (exportKeyword)
    file.edits.replace({ start: startOf(slice.declaration), end: startOf(parentOf(slice.declarator) ?? slice.id) }, '');
  const imported = all.some((plan) => plan.imported);
  const commonJs = file.program.sourceType === 'script';
  const stays = kept || !hoists ? last : undefined;
  const lines = [...gather(statements, indent + file.style.indent, stays), `return ${slice.id.name}${semicolon}`];
  const block = body(
    file,
    indent,
    lines,
    /\n\s*\n/.test(file.textOf({ start: statements[0]?.start, end: statements.at(-1)?.end })),
  );
  const prefix = async ? 'async ' : '';
  const definition: Code = [
    imported && !commonJs ? 'export ' : '',
    needsArrow(slice, statements, hoists ? place : slice.declaration)
      ? [`const ${name} = ${prefix}() => `, block, semicolon]
      : [`${prefix}function ${name}() `, block],
  ];
  const instance = `${exportKeyword}${reassigned ? 'let' : 'const'} ${slice.id.name} = ${async ? 'await ' : ''}${name}()${semicolon}`;

  if (hoists) insertAbove(place, definition, true);
  if (!hoists && indent === '') lineChangesOf(file).spaced.add(startOf(last));
  const trail = !kept && /^[ \t]*\r?\n[ \t]*[^\s}]/.test(file.text.slice(endOf(last))) ? '\n' : '';
  if (!hoists) file.replace(last, [definition, kept ? `\n\n${indent}${instance}` : trail]);
  else if (kept) supplant(file, last, instance);
  const exporting = remaining.findLast((use) => roleOf(use) === 'exports');
  if (imported && commonJs && exporting)
    file.insert(bottomOf(statementOf(exporting)), `\nmodule.exports.${name} = ${name}${semicolon}`);
}

/** A function declaration has its own `this`, and TypeScript forgets inside it what earlier checks have ruled out. */
function needsArrow(slice: Slice, statements: readonly Node[], home: Node): boolean {
  const free = freeIn(statements);
  const read = new Set(free.map(bindingOf));
  const siblings = statementsIn(parentOf(home));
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
