import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as t from '@babel/types';
import { type Span, startOf } from '../../edits.js';
import { remembered } from '../../lazily.js';
import { FUNCTIONS, is, type Node, nameOf, parentOf } from '../syntax/nodes.js';
import { namesIn } from '../syntax/scope.js';
import { perProject, SourceFile } from '../syntax/source-file.js';
import type { Style } from '../syntax/style.js';

export type ModuleFormat = 'typescript' | 'module' | 'commonjs';

export function moduleFormatOf(file: SourceFile): ModuleFormat {
  if (file.typed) return 'typescript';
  return file.program.sourceType === 'script' && !runsAsModule(file) ? 'commonjs' : 'module';
}

/** For a file with no `import` or `export` statement to tell. One that calls `require()` is run in some other way. */
function runsAsModule({ path, project, text }: SourceFile): boolean {
  if (/\.[cm]js$/.test(path)) return path.endsWith('.mjs');
  const manifest = project.tree.read(project.packagesAbove(path)[0]?.manifest ?? 'package.json') ?? '';
  return /"type"\s*:\s*"module"/.test(manifest) && !/\brequire\(|\bmodule\.exports\b/.test(text);
}

/** The text of a file in a migration's `templates` folder, which our own compiler and linter check. */
export function readTemplate(migration: string, stem: string): string {
  const path = createRequire(import.meta.url).resolve(`#templates/${migration}/${stem}.ts`);
  // git may have checked it out with CRLF.
  return readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
}

const TYPES = ['TSTypeAliasDeclaration', 'TSInterfaceDeclaration', 'TSDeclareFunction'] as const;

const bare = (statement: Node): Node =>
  is(statement, 'ExportNamedDeclaration') ? (statement.declaration ?? statement) : statement;

function declaredName(statement: Node): string {
  const node = bare(statement);
  if (is(node, 'VariableDeclaration')) return nameOf(node.declarations[0]?.id) ?? '';
  return ('id' in node && nameOf(node.id)) || '';
}

/** The part of a template that these names need, as a module in the language and style of a file that imports it. */
export function printTemplate(
  source: string,
  names: readonly string[],
  model: SourceFile,
  format: ModuleFormat = moduleFormatOf(model),
): string {
  // The members of a workspace mostly get the same module.
  const key = JSON.stringify([names, format, model.style, source]);
  const text = remembered(printedIn(model.project), key, () => printPart(source, names, model, format));
  return text.replaceAll('\n', model.text.includes('\r\n') ? '\r\n' : '\n');
}

const printedIn = perProject(() => new Map<string, string>());

function printPart(source: string, names: readonly string[], model: SourceFile, format: ModuleFormat): string {
  const { style } = model;
  const file = new SourceFile(model.project, 'template.ts', source);
  const typed = format === 'typescript';
  const statements = file.program.body.filter(
    (node) => !is(node, 'ImportDeclaration') && (typed || !is(bare(node), ...TYPES)),
  );
  const asValues = new Set<string>();
  const needed = new Set(names);
  for (const name of needed) {
    for (const statement of statements.filter((node) => declaredName(node) === name)) {
      for (const id of namesIn(statement)) {
        const isType = is(parentOf(id), 'TSTypeReference', 'TSExpressionWithTypeArguments');
        if (!isType) asValues.add(id.name);
        if (typed || !isType) needed.add(id.name);
      }
    }
  }
  const kept = statements.filter((node) => needed.has(declaredName(node)));
  const imports = file.find('ImportDeclaration').flatMap((node) => printImport(node, needed, asValues, format, style));

  if (!typed) stripTypes(file);
  for (const statement of kept) {
    const isPrivate = format === 'commonjs' || !names.includes(declaredName(statement));
    // A type that an exported signature names has to stay exported.
    if (isPrivate && !is(bare(statement), 'TSTypeAliasDeclaration', 'TSInterfaceDeclaration'))
      file.edits.replace({ start: statement.start, end: bare(statement).start }, '');
  }
  const body = kept.map((statement, index) => {
    const previous = kept[index - 1];
    const followsOverload = previous !== undefined && is(bare(previous), 'TSDeclareFunction');
    const separator = followsOverload || previous?.end === startOf(statement) - 1 ? '\n' : '\n\n';
    const first = file.program.body.find((node) => declaredName(node) === declaredName(statement));
    const comment = followsOverload ? undefined : file.comments.find(({ end = 0 }) => end + 1 === first?.start);
    return [index > 0 ? separator : '', comment ? [comment, '\n'] : '', statement];
  });
  const exported = kept.map(declaredName).filter((name) => names.includes(name));
  const tail = format === 'commonjs' ? `\n\nmodule.exports = ${printList(exported, 17, style)};` : '';
  file.edits.replace({ start: 0, end: source.length }, [
    imports.length > 0 ? `${imports.join('\n')}\n\n` : '',
    body,
    tail,
    '\n',
  ]);
  return restyle(file.edits.render().text, model);
}

/** A template's declarations, without its imports and exports, to be inserted into a file. */
export function printDeclarations(source: string, host: SourceFile): string {
  const file = new SourceFile(host.project, 'template.ts', source);
  if (!host.typed) stripTypes(file);
  for (const node of file.find('ImportDeclaration')) file.edits.replace(node, '');
  for (const node of file.find('ExportNamedDeclaration')) file.edits.replace(node, bare(node));
  return restyle(file.edits.render().text.trim(), host);
}

export function printList(items: readonly string[], margin: number, style: Style): string {
  const line = `{ ${items.join(', ')} }`;
  return line.length + margin <= style.width ? line : `{\n${items.map((item) => `  ${item},\n`).join('')}}`;
}

function printImport(
  node: t.ImportDeclaration,
  needed: Set<string>,
  asValues: Set<string>,
  format: ModuleFormat,
  style: Style,
): string[] {
  const used = node.specifiers.filter(({ local }) => needed.has(local.name));
  const whole = used.find((item) => is(item, 'ImportDefaultSpecifier'))?.local.name;
  const names = used.map(({ local }) => local.name).filter((name) => name !== whole);
  const from = `'${node.source.value}'`;
  if (used.length === 0) return [];
  if (format === 'commonjs') return [`const ${whole ?? printList(names, from.length + 19, style)} = require(${from});`];
  const onlyTypes = !whole && (node.importKind === 'type' || names.every((name) => !asValues.has(name)));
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

/** Generated code with the quotes, semicolons and indentation of a file. */
export function restyle(text: string, { project, style }: SourceFile): string {
  const file = new SourceFile(project, 'template.ts', text);
  for (const node of file.find('StringLiteral'))
    if (!/['"]/.test(node.value)) file.edits.replace(node, style.quote + file.textOf(node).slice(1, -1) + style.quote);
  return file.edits
    .render()
    .text.replace(/;$/gm, style.semicolon)
    .replace(/^( {2})+/gm, (spaces) => style.indent.repeat(spaces.length / 2));
}
