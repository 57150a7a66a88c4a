import type * as t from '@babel/types';
import { between, type Code, contains, endOf, join, type Span, startOf } from '../../kit/edits.js';
import { replaceValue } from '../../kit/js/rewrite/expressions.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { appendItems, gapBefore, removalOf, removeItems, startsLine } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { CALLS, is, isCall, isNamed, type Member, type Node, parentOf, within } from '../../kit/js/syntax/nodes.js';
import { namesIn, referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { soleDeclaration } from '../../kit/js/syntax/statements.js';
import { bindingOf, declarerOfName, isExported } from '../../kit/js/syntax/variables.js';
import { exportNameOf, sdkLiteralOf } from '../model/shapes.js';
import { isConstAssertion } from '../model/syntax.js';

// Small edits that many rules share.

export const sdkName = (file: SourceFile, specifier: string, name: string): string =>
  importsOf(file).name(specifier, name);

/** Code that is written with single quotes and padded braces, in a file's own style. */
export const inFileStyle = (file: SourceFile, text: string): string =>
  text.replaceAll("'", file.style.quote).replace(/\{ /g, `{${file.style.pad}`).replace(/ \}/g, `${file.style.pad}}`);

const BINDS_TIGHTLY = /^(Identifier|This|(Optional)?(Member|Call)|Parenthesized|Array|TSNonNull)|Literal$/;

/** An expression, in parentheses if an operator or a member access would otherwise split it. */
export const asOperand = (node: Node): Code => (BINDS_TIGHTLY.test(node.type) ? node : ['(', node, ')']);

const NEEDS_NO_PARENTHESES =
  /^(VariableDeclarator|ReturnStatement|ObjectProperty|ArrayExpression|TemplateLiteral|AssignmentExpression|ParenthesizedExpression|IfStatement|ArrowFunctionExpression|ConditionalExpression)$/;

/** Puts an expression with a loose operator in a node's place, in parentheses where its surroundings need them. */
export function replaceWithOperation(context: RuleContext, node: Node, replacement: Code): void {
  const parent = parentOf(node);
  const isFree = NEEDS_NO_PARENTHESES.test(parent?.type ?? '') || (isCall(parent) && parent.callee !== node);
  replaceValue(context, node, isFree ? replacement : ['(', replacement, ')']);
}

/** Replaces a link of a member chain. The chain's `?.` no longer reaches past it, so the next link gets its own. */
export function replaceLink(context: RuleContext, member: Member, replacement: Code): void {
  const next = parentOf(member);
  const continues = is(next, 'OptionalMemberExpression') && next.object === member && !next.optional;
  const link = continues && next.computed ? '?.' : '?';
  context.edit(member, [replacement, continues ? link : '']);
}

/** `.` or `?.`, as a member access has it. */
export const dotOf = (member: Member): string => (member.optional ? '?.' : '.');

/** Puts a call in an object literal's place, and takes away what only a literal needs: a cast, an arrow's parentheses. */
export function replaceLiteral(context: RuleContext, literal: t.ObjectExpression, call: Code): void {
  const file = fileOf(literal);
  context.edit(literal, call);
  const parent = parentOf(literal);
  if (parent && (isConstAssertion(parent) || isCastToOwnShape(parent, literal)))
    context.edit(file.at({ start: literal.end, end: parent.end }), '');
  if (is(parent, 'ParenthesizedExpression') && file.commentsIn(parent).length === file.commentsIn(literal).length)
    context.edit(parent, literal);
}

/** A cast to a wider type, such as `Part`, may be what gives a variable its type, and stays. */
function isCastToOwnShape(node: Node, literal: Node): boolean {
  const type = is(node, 'TSAsExpression', 'TSSatisfiesExpression') ? node.typeAnnotation : undefined;
  return is(type, 'TSTypeReference') && exportNameOf(type.typeName) === sdkLiteralOf(literal)?.shape;
}

/** A call that stands in for a span. The span's comments that its arguments do not hold go before them. */
export function callCode(name: Code, args: readonly Code[], replaced: Node, kept: readonly Span[]): Code {
  const file = fileOf(replaced);
  const comments = file.commentsIn(replaced).filter((comment) => !kept.some((span) => contains(span, comment)));
  if (comments.length === 0) return [name, '(', join(args, ', '), ')'];
  const outer = `\n${file.indentAt(replaced)}`;
  const inner = outer + file.style.indent;
  return [name, '(', comments.map((comment) => [inner, comment]), inner, join(args, `,${inner}`), outer, ')'];
}

/** Gives a property another key and, if wanted, another value. */
export function replaceProperty(context: RuleContext, property: t.ObjectProperty, key: string, value?: Code): void {
  const file = fileOf(property);
  const gap = property.shorthand ? ': ' : between(property.key, property.value);
  const old = property.shorthand ? file.textOf(property.value) : property.value;
  context.edit(property, !value && isNamed(property.value, key) ? key : [key, gap, value ?? old]);
}

/** A property's value, for use elsewhere. A shorthand's edits belong to the property, so its name is copied as text. */
export const valueCode = (property: t.ObjectProperty): Code =>
  property.shorthand ? fileOf(property).textOf(property.value) : property.value;

/** Removes and adds properties of one literal in a single step, as separate edits would clash at its end. */
export function editProperties(
  context: RuleContext,
  literal: t.ObjectExpression,
  removed: readonly (Node | undefined)[],
  added: readonly Code[] = [],
): void {
  const doomed = literal.properties.filter((property) => removed.includes(property));
  const last = literal.properties.at(-1);
  if (added.length > 0 && last && doomed.includes(last)) {
    context.edit(last, join(added, `,${gapBefore(last)}`));
    doomed.pop();
  } else if (added.length > 0) appendItems(context, literal, ...added);
  removeItems(context, ...doomed);
}

/** Text on both sides of a node, outside every other edit of it. */
export function surround(context: RuleContext, node: Node, before: Code, after: Code): void {
  const file = fileOf(node);
  context.edit(file.at(startOf(node)), before);
  context.edit(file.at(endOf(node)), after);
}

/** Adds statements as the first of a block, or makes a block of a lone statement. */
export function prependStatement(context: RuleContext, body: Node, ...statements: Code[]): void {
  const file = fileOf(body);
  const inLine = statements.map((statement) => [' ', statement, file.style.semicolon ? '' : ';']);
  if (!is(body, 'BlockStatement')) return surround(context, body, ['{', inLine, ' '], ' }');
  const [first] = body.body;
  if (!first || !startsLine(file, first)) return context.edit(file.at(startOf(body) + 1), inLine);
  const rest = /[ \t]*(\/\/.*)?/y;
  rest.lastIndex = startOf(body) + 1;
  rest.test(file.text);
  context.edit(
    file.at(rest.lastIndex),
    statements.map((statement) => ['\n', file.indentAt(first), statement]),
  );
}

/** Removes the constants that nothing but a removed value read. */
export function removeIfUnused(context: RuleContext, removed: Node | undefined): void {
  for (const name of removed ? namesIn(removed) : []) {
    const id = bindingOf(name);
    const statement = soleDeclaration(declarerOfName(name));
    if (!id || !statement || isExported(id) || !is(parentOf(statement), 'Program', 'BlockStatement')) continue;
    if (referencesTo(id).length === 1 && within(statement, ...CALLS).length === 0)
      context.edit(...removalOf(fileOf(id), statement));
  }
}
