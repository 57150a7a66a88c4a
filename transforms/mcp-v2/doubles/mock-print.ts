import { type Code, contains, endOf, join, type Span, startOf } from '../../kit/edits.js';
import { withKey } from '../../kit/js/rewrite/expressions.js';
import { indentLines, lineEndAfter, objectCode, startsLine } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { is, type Node, within } from '../../kit/js/syntax/nodes.js';
import { boundBy } from '../../kit/js/syntax/scope.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import type { Replacement } from './mock-plan.js';
import { type Factory, factoryOf } from './mocks.js';
import { realModuleFor } from './real-module.js';

/** These hold one v1 module and nothing else, so nothing real has to be kept beside the stand-ins. */
const SINGLE_MODULE = /\/(stdio|sse)$/;

/** Whether the statements of several factories can share one body. */
export function canMerge(factories: readonly Factory[]): boolean {
  const declared = ({ statements }: Factory): string[] =>
    statements
      .flatMap((statement): Node[] => (is(statement, 'VariableDeclaration') ? statement.declarations : [statement]))
      .flatMap((node) => ('id' in node ? boundBy(node.id) : []))
      .map(({ name }) => name);
  const mentions = ({ node }: Factory, name: string): boolean =>
    within(node, 'Identifier').some((id) => id.name === name);
  const parameters = new Set(factories.flatMap(({ parameter }) => parameter ?? []));
  return (
    parameters.size < 2 &&
    factories.every((factory) =>
      declared(factory).every((name) => factories.every((other) => other === factory || !mentions(other, name))),
    )
  );
}

/** One mock of a v2 package, in place of the v1 mocks that these replacements come from. */
export function printMock(
  context: RuleContext,
  specifier: string,
  replacements: readonly Replacement[],
  unused: readonly Node[],
): Code {
  const mocks = [...new Set(replacements.map(({ mock }) => mock))];
  const [first] = mocks;
  if (!first) return '';
  const file = fileOf(first.call);
  const { indent, semicolon, trailingComma } = file.style;
  const [outer, source, factories] = [file.indentAt(first.call), file.quote(specifier), mocks.flatMap(factoryOf)];
  const parameter = factories.find((factory) => factory.parameter)?.parameter ?? 'importOriginal';
  const real = realModuleFor(first, specifier, parameter);
  const preludes = factories.flatMap((factory) => preludeOf(file, factory, unused));
  const inner = outer + indent.repeat(preludes.length > 0 ? 2 : 1);
  const spread = factories.find((factory) => factory.spread)?.spread;
  const keepsReal = spread !== undefined || !SINGLE_MODULE.test(specifier);
  const items: { code: Code; node?: Node }[] = [
    ...(keepsReal ? [{ code: spread ?? real.spread, node: spread }] : []),
    ...replacements.map(({ home, property }) => ({
      code: property
        ? renamed(context, file, property, home.name, inner)
        : `${home.name}: ${real.automatic(home.name)}`,
      node: property,
    })),
  ];
  const lines = items.flatMap(({ code, node }, index): Code[] => {
    const comma = trailingComma || index < items.length - 1 ? ',' : '';
    const beside = node ? file.commentsIn({ start: node.end, end: lineEndAfter(file, node) }) : [];
    return [...(node ? commentsAbove(file, node) : []), [code, comma, beside.map((comment) => [' ', comment])]];
  });
  const object = ['{\n', inner, join(lines, `\n${inner}`), '\n', inner.slice(indent.length), '}'];
  if (first.runner === 'node')
    return [first.call.callee, `(${source}, `, objectCode(file, [['namedExports: ', object]]), ')'];
  const body =
    preludes.length === 0
      ? ['(', object, ')']
      : ['{\n', [...preludes, ['return ', object, semicolon]].map((line) => [outer, indent, line, '\n']), outer, '}'];

  const loads = first.runner === 'vitest' && items.some(({ node }) => !node);
  const takes = loads || factories.some((factory) => factory.parameter) ? parameter : '';
  const head = `${loads || factories.some((factory) => factory.async) ? 'async ' : ''}(${takes}) => `;
  const options = first.call.arguments.slice(2).map((argument) => [', ', argument]);
  const before = keepsReal && !spread && real.declaration ? `${real.declaration}${semicolon}\n${outer}` : '';
  return [before, first.call.callee, `(${source}, `, head, body, options, ')'];
}

/** The comments that have the lines just above a node to themselves. */
function commentsAbove(file: SourceFile, node: Span): Span[] {
  const previous = file.comments.findLast((comment) => endOf(comment) <= startOf(node));
  const adjoins = previous && /^[ \t]*\r?\n[ \t]*$/.test(file.text.slice(endOf(previous), startOf(node)));
  return previous && adjoins && startsLine(file, previous) ? [...commentsAbove(file, previous), previous] : [];
}

/** A factory's statements as they are written, in runs that leave out the unused ones. */
function preludeOf(file: SourceFile, { statements }: Factory, unused: readonly Node[]): Span[] {
  const runs: Span[] = [];
  for (const [index, statement] of statements.entries()) {
    if (unused.includes(statement)) continue;
    const previous = statements[index - 1];
    const run = previous && !unused.includes(previous) ? runs.pop() : (commentsAbove(file, statement)[0] ?? statement);
    runs.push({ start: run?.start, end: lineEndAfter(file, statement) });
  }
  return runs;
}

function renamed(context: RuleContext, file: SourceFile, property: Node, name: string, indent: string): Code {
  if (file.indentAt(property).length < indent.length) indentLines(context, file, property);
  return withKey(property, name);
}

/** The comments in a span that some new text does not carry along. */
export function commentsLeftOut(file: SourceFile, span: Span, printed: Code): Span[] {
  const carries = (part: Code, comment: Span): boolean =>
    typeof part !== 'string' &&
    (Symbol.iterator in part ? part.some((item) => carries(item, comment)) : contains(part, comment));
  return file.commentsIn(span).filter((comment) => !carries(printed, comment));
}
