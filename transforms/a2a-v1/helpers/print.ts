import type * as t from '@babel/types';
import { type Span, startOf } from '../../kit/edits.js';
import type { Project } from '../../kit/project.js';
import { isBindingName } from '../../kit/scope.js';
import { SourceFile } from '../../kit/source-file.js';
import type { Style } from '../../kit/style.js';
import { FUNCTIONS, is, type Node, nameOf, parentOf, within } from '../../kit/syntax.js';

export type Flavour = 'typescript' | 'module' | 'commonjs';

const TYPES = ['TSTypeAliasDeclaration', 'TSInterfaceDeclaration', 'TSDeclareFunction'] as const;

const bare = (statement: Node): Node =>
  is(statement, 'ExportNamedDeclaration') ? (statement.declaration ?? statement) : statement;

function declaredName(statement: Node): string {
  const node = bare(statement);
  const id = is(node, 'VariableDeclaration') ? node.declarations[0]?.id : 'id' in node ? node.id : undefined;
  return nameOf(id) ?? '';
}

/** The part of a helper module that these names need, in a package's own language and style. */
export function printHelpers(
  project: Project,
  source: string,
  names: readonly string[],
  flavour: Flavour,
  style: Style,
): string {
  const file = new SourceFile(project, 'helpers.ts', source);
  const typed = flavour === 'typescript';
  const statements = file.program.body.filter(
    (node) => !is(node, 'ImportDeclaration') && (typed || !is(bare(node), ...TYPES)),
  );
  const asValues = new Set<string>();
  const needed = new Set(names);
  for (const name of needed) {
    for (const statement of statements.filter((node) => declaredName(node) === name)) {
      for (const id of within(statement, 'Identifier').filter(isBindingName)) {
        const isType = is(parentOf(id), 'TSTypeReference', 'TSExpressionWithTypeArguments');
        if (!isType) asValues.add(id.name);
        if (typed || !isType) needed.add(id.name);
      }
    }
  }
  const kept = statements.filter((node) => needed.has(declaredName(node)));
  const imports = file.find('ImportDeclaration').flatMap((node) => printImport(node, needed, asValues, flavour, style));

  if (!typed) stripTypes(file);
  for (const statement of kept) {
    const isPrivate = flavour === 'commonjs' || !names.includes(declaredName(statement));
    // A type that an exported signature names has to stay exported.
    if (isPrivate && !is(bare(statement), 'TSTypeAliasDeclaration', 'TSInterfaceDeclaration'))
      file.edits.replace({ start: statement.start, end: bare(statement).start }, '');
  }
  const body = kept.map((statement, index) => {
    const separator = index === 0 ? '' : is(bare(kept[index - 1] ?? statement), 'TSDeclareFunction') ? '\n' : '\n\n';
    const first = file.program.body.find((node) => declaredName(node) === declaredName(statement));
    const comment = separator === '\n' ? undefined : file.comments.find(({ end = 0 }) => end + 1 === first?.start);
    return [separator, comment ? [comment, '\n'] : '', statement];
  });
  const exported = kept.map(declaredName).filter((name) => names.includes(name));
  const tail = flavour === 'commonjs' ? `\n\nmodule.exports = ${printList(exported, 17, style)};` : '';
  file.edits.replace({ start: 0, end: source.length }, [
    imports.length > 0 ? `${imports.join('\n')}\n\n` : '',
    body,
    tail,
    '\n',
  ]);
  return restyle(new SourceFile(project, 'helpers.ts', file.edits.render().text), style);
}

function printList(items: readonly string[], margin: number, style: Style): string {
  const line = `{ ${items.join(', ')} }`;
  return line.length + margin <= style.width ? line : `{\n${items.map((item) => `  ${item},\n`).join('')}}`;
}

function printImport(
  node: t.ImportDeclaration,
  needed: Set<string>,
  asValues: Set<string>,
  flavour: Flavour,
  style: Style,
): string[] {
  const used = node.specifiers.filter(({ local }) => needed.has(local.name));
  const whole = used.find((item) => is(item, 'ImportDefaultSpecifier'))?.local.name;
  const names = used.map(({ local }) => local.name).filter((name) => name !== whole);
  const from = `'${node.source.value}'`;
  if (used.length === 0) return [];
  if (flavour === 'commonjs')
    return [`const ${whole ?? printList(names, from.length + 19, style)} = require(${from});`];
  const onlyTypes = !whole && names.every((name) => !asValues.has(name));
  const items = names.map((name) => (onlyTypes || asValues.has(name) ? name : `type ${name}`));
  const clause = [whole, items.length > 0 && printList(items, from.length + 19, style)].filter(Boolean).join(', ');
  return [`import ${onlyTypes ? 'type ' : ''}${clause} from ${from};`];
}

function stripTypes(file: SourceFile): void {
  const remove = (span: Span): void => file.edits.replace(span, '');
  for (const node of file.find('TSTypeAnnotation', 'TSTypeParameterDeclaration')) {
    const optional = file.text[startOf(node) - 1] === '?';
    remove({ start: startOf(node) - Number(optional), end: node.end });
  }
  for (const node of file.find('TSAsExpression')) {
    const parent = parentOf(node);
    file.edits.replace(is(parent, 'ParenthesizedExpression') ? parent : node, node.expression);
  }
  // Without their types, parameters fit on one line.
  for (const { params } of file.find(...FUNCTIONS)) {
    const [first, last] = [params[0], params.at(-1)];
    if (first && last && params.length === 1 && file.text[startOf(first) - 3] === '\n')
      file.edits.replace({ start: startOf(first) - 3, end: (last.end ?? 0) + 2 }, first);
  }
}

function restyle(file: SourceFile, style: Style): string {
  for (const node of file.find('StringLiteral')) file.edits.replace(node, style.quote + node.value + style.quote);
  return file.edits
    .render()
    .text.replace(/;$/gm, style.semicolon)
    .replace(/^( {2})+/gm, (spaces) => style.indent.repeat(spaces.length / 2));
}
