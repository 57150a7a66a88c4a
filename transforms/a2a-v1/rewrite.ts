import type * as t from '@babel/types';
import { between, type Code, contains, endOf, join, type Span, startOf } from '../kit/edits.js';
import { importsOf } from '../kit/imports/editor.js';
import { appendItems, removeItems, removeSpan, startsLine } from '../kit/lists.js';
import { declarationOf, isBindingName, referencesTo } from '../kit/scope.js';
import { fileOf, type SourceFile } from '../kit/source-file.js';
import { CALLS, is, isNamed, keyOf, type Member, type Node, parentOf, unwrap, within } from '../kit/syntax.js';
import { isExported } from './model/call-sites.js';
import { isConstAssertion } from './model/claims.js';
import { claimOf, exportNameOf } from './model/shapes.js';

// Small edits that many rules share.

export const sdkName = (file: SourceFile, specifier: string, name: string): string =>
  importsOf(file).name(specifier, name);

/** Code that is written with single quotes and padded braces, in a file's own style. */
export const styled = (file: SourceFile, text: string): string =>
  text.replaceAll("'", file.style.quote).replace(/\{ /g, `{${file.style.pad}`).replace(/ \}/g, `${file.style.pad}}`);

const BINDS_TIGHTLY = /^(Identifier|This|(Optional)?(Member|Call)|Parenthesized|Array|TSNonNull)|Literal$/;

/** An expression, in parentheses if an operator or a member access would otherwise split it. */
export const tight = (node: Node): Code => (BINDS_TIGHTLY.test(node.type) ? node : ['(', node, ')']);

const NEEDS_NO_PARENTHESES =
  /^(VariableDeclarator|ReturnStatement|ObjectProperty|ArrayExpression|TemplateLiteral|AssignmentExpression|ParenthesizedExpression|IfStatement|ArrowFunctionExpression|ConditionalExpression)$/;

/** Puts an expression with a loose operator in a node's place, in parentheses where its surroundings need them. */
export function replaceLoosely(node: Node, replacement: Code): void {
  const parent = parentOf(node);
  const isFree =
    NEEDS_NO_PARENTHESES.test(parent?.type ?? '') ||
    (parent !== undefined && 'callee' in parent && parent.callee !== node);
  replaceValue(node, isFree ? replacement : ['(', replacement, ')']);
}

/** Replaces an expression. A shorthand property gets its key spelled out. */
export function replaceValue(node: Node, replacement: Code): void {
  const parent = parentOf(node);
  const key = is(parent, 'ObjectProperty') && parent.shorthand ? `${keyOf(parent)}: ` : '';
  fileOf(node).replace(node, [key, replacement]);
}

/** Replaces a link of a member chain. The chain's `?.` no longer reaches past it, so the next link gets its own. */
export function replaceLink(member: Member, replacement: Code): void {
  const next = parentOf(member);
  const continues = is(next, 'OptionalMemberExpression') && next.object === member && !next.optional;
  fileOf(member).replace(member, [replacement, continues ? (next.computed ? '?.' : '?') : '']);
}

/** `.` or `?.`, as a member access has it. */
export const dotOf = (member: Member): string => (member.optional ? '?.' : '.');

/** Takes away a cast, with those inside it and the parentheses that it needed. */
export function dropCast(cast: Node): void {
  const [file, inner, parent] = [fileOf(cast), unwrap(cast), parentOf(cast)];
  file.replace(cast, inner);
  if (is(parent, 'ParenthesizedExpression') && BINDS_TIGHTLY.test(inner.type)) file.replace(parent, cast);
}

/** Puts a call in an object literal's place, and takes away what only a literal needs: a cast, an arrow's parentheses. */
export function replaceLiteral(literal: t.ObjectExpression, call: Code): void {
  const file = fileOf(literal);
  file.replace(literal, call);
  const parent = parentOf(literal);
  if (parent && (isConstAssertion(parent) || isCastToOwnShape(parent, literal)))
    file.replace({ start: literal.end, end: parent.end }, '');
  if (is(parent, 'ParenthesizedExpression') && file.commentsIn(parent).length === file.commentsIn(literal).length)
    file.replace(parent, literal);
}

/** A cast to a wider type, such as `Part`, may be what gives a variable its type, and stays. */
function isCastToOwnShape(node: Node, literal: Node): boolean {
  const type = is(node, 'TSAsExpression', 'TSSatisfiesExpression') ? node.typeAnnotation : undefined;
  return is(type, 'TSTypeReference') && exportNameOf(type.typeName) === claimOf(literal)?.shape;
}

/** A call that stands in for a span. The span's comments that its arguments do not hold go before them. */
export function callCode(
  file: SourceFile,
  name: Code,
  args: readonly Code[],
  replaced: Span,
  kept: readonly Span[],
): Code {
  const comments = file.commentsIn(replaced).filter((comment) => !kept.some((span) => contains(span, comment)));
  if (comments.length === 0) return [name, '(', join(args, ', '), ')'];
  const outer = `\n${file.indentAt(replaced)}`;
  const inner = outer + file.style.indent;
  return [name, '(', comments.map((comment) => [inner, comment]), inner, join(args, `,${inner}`), outer, ')'];
}

/** Gives a property another key and, if wanted, another value. */
export function replaceProperty(property: t.ObjectProperty, key: string, value?: Code): void {
  const file = fileOf(property);
  const gap = property.shorthand ? ': ' : between(property.key, property.value);
  const old = property.shorthand ? file.textOf(property.value) : property.value;
  file.replace(property, !value && isNamed(property.value, key) ? key : [key, gap, value ?? old]);
}

/** A property's value, for use elsewhere. A shorthand's edits belong to the property, so its name is copied as text. */
export const valueCode = (property: t.ObjectProperty): Code =>
  property.shorthand ? fileOf(property).textOf(property.value) : property.value;

/** Removes and adds properties of one literal in a single step, as separate edits would clash at its end. */
export function reshape(
  literal: t.ObjectExpression,
  removed: readonly (Node | undefined)[],
  added: readonly Code[] = [],
): void {
  const file = fileOf(literal);
  const doomed = literal.properties.filter((property) => removed.includes(property));
  const last = literal.properties.at(-1);
  if (added.length > 0 && last && doomed.includes(last)) {
    file.replace(last, join(added, startsLine(file, last) ? `,\n${file.indentAt(last)}` : ', '));
    doomed.pop();
  } else if (added.length > 0) appendItems(literal, ...added);
  removeItems(...doomed);
}

/** Text on both sides of a node, outside every other edit of it. */
export function surround(node: Node, before: Code, after: Code): void {
  const file = fileOf(node);
  file.insert(startOf(node), before);
  file.insert(endOf(node), after);
}

/** Adds statements as the first of a block, or makes a block of a lone statement. */
export function prependStatement(body: Node, ...statements: Code[]): void {
  const file = fileOf(body);
  const inLine = statements.map((statement) => [' ', statement, file.style.semicolon ? '' : ';']);
  if (!is(body, 'BlockStatement')) return surround(body, ['{', inLine, ' '], ' }');
  const [first] = body.body;
  if (!first || !startsLine(file, first)) return file.insert(startOf(body) + 1, inLine);
  const rest = /[ \t]*(\/\/.*)?/y;
  rest.lastIndex = startOf(body) + 1;
  rest.test(file.text);
  file.insert(
    rest.lastIndex,
    statements.map((statement) => ['\n', file.indentAt(first), statement]),
  );
}

/** Removes the constants that nothing but a removed value read. */
export function removeIfUnused(removed: Node | undefined): void {
  for (const name of removed ? within(removed, 'Identifier').filter(isBindingName) : []) {
    const id = declarationOf(name);
    const statement = id && parentOf(parentOf(id) ?? id);
    if (!is(id, 'Identifier') || !is(statement, 'VariableDeclaration') || isExported(id)) continue;
    const isAlone = statement.declarations.length === 1 && is(parentOf(statement), 'Program', 'BlockStatement');
    if (isAlone && referencesTo(id).length === 1 && within(statement, ...CALLS).length === 0)
      removeSpan(fileOf(id), statement);
  }
}
