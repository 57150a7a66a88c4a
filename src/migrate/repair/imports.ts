import ts from 'typescript';
import { groupBy } from '../../group-by.js';
import { descendants } from '../../verify/checks/types/imports.js';
import { isJavaScript } from '../../verify/checks/types/job.js';
import type { Edit } from './changes.js';
import type { Name, PublicType } from './names.js';

export interface Import {
  readonly module: string;
  /** `Tool`, or `Tool as SdkTool`. */
  readonly specifier: string;
}

interface NamedImport {
  readonly module: string;
  readonly declaration: ts.ImportDeclaration;
  readonly list: ts.NamedImports;
}

/** A name as a file would write it, and the imports that the file then lacks. */
export function spelled(name: Name, file: ts.SourceFile): { text: string; imports: Import[] } {
  const imports: Import[] = [];
  const quote = quoteOf(file);
  const existing = namedImports(file);
  const localName = ({ name: exported, modules }: PublicType): string => {
    const usable = existing.filter(({ module }) => modules.includes(module));
    const elements = usable.flatMap(({ list }) => list.elements);
    const known = elements.find((element) => (element.propertyName ?? element.name).text === exported);
    if (known) return known.name.text;
    const module = usable[0]?.module ?? modules[0] ?? '';
    if (isJavaScript(file.fileName)) return `import(${quote}${module}${quote}).${exported}`;
    const local = identifiersOf(file).some(({ text }) => text === exported) ? `Sdk${exported}` : exported;
    imports.push({ module, specifier: local === exported ? local : `${exported} as ${local}` });
    return local;
  };
  const parts = name.map((part) => (typeof part === 'string' ? part.replaceAll('"', quote) : localName(part)));
  return { text: parts.join(''), imports };
}

/** Adds type imports, beside others of their module where there are some, and takes out those that are `unused`. */
export function importEdits(file: ts.SourceFile, wanted: readonly Import[], unused: readonly string[]): Edit[] {
  const existing = namedImports(file);
  const additions = new Map<NamedImport, string[]>();
  const edits: Edit[] = [];
  for (const group of groupBy(wanted, ({ module }) => module)) {
    const [{ module }] = group;
    const specifiers = [...new Set(group.map(({ specifier }) => specifier))].sort();
    const own = existing.filter((each) => each.module === module && each.list.elements.length > 0);
    const home = own.find(({ declaration }) => declaration.importClause?.isTypeOnly) ?? own[0];
    if (home) additions.set(home, specifiers);
    else edits.push(newImport(file, module, specifiers));
  }
  return [...edits, ...existing.flatMap((each) => listEdits(each, additions.get(each) ?? [], unused))];
}

function listEdits({ declaration, list }: NamedImport, added: readonly string[], unused: readonly string[]): Edit[] {
  const { elements } = list;
  const kept = elements.filter(({ name }) => !unused.includes(name.text));
  const [first, last] = [elements[0], elements.at(-1)];
  if (!first || !last || (added.length === 0 && kept.length === elements.length)) return [];
  if (added.length + kept.length === 0 && !declaration.importClause?.name) {
    const lineEnd = /^\r?\n/.exec(declaration.getSourceFile().text.slice(declaration.end))?.[0] ?? '';
    return [{ start: declaration.getStart(), end: declaration.end + lineEnd.length, text: '' }];
  }
  const separator = `,${/\r?\n[ \t]*$/.exec(first.getFullText().slice(0, first.getLeadingTriviaWidth()))?.[0] ?? ' '}`;
  const prefix = declaration.importClause?.isTypeOnly ? '' : 'type ';
  if (kept.length < elements.length) {
    const texts = [...kept.map((element) => element.getText()), ...added.map((specifier) => prefix + specifier)];
    const sorted = texts.toSorted((a, b) => a.replace(/^type /, '').localeCompare(b.replace(/^type /, '')));
    return [{ start: first.getStart(), end: last.end, text: sorted.join(separator) }];
  }
  return added.map((specifier) => {
    const next = elements.find((element) => (element.propertyName ?? element.name).text.localeCompare(specifier) > 0);
    const at = next?.getStart() ?? last.end;
    return { start: at, end: at, text: next ? prefix + specifier + separator : separator + prefix + specifier };
  });
}

/** After the last import of a package, else before the first import, else before the first statement that is code. */
function newImport(file: ts.SourceFile, module: string, specifiers: readonly string[]): Edit {
  const [quote, eol] = [quoteOf(file), file.text.includes('\r\n') ? '\r\n' : '\n'];
  const imports = file.statements.filter(ts.isImportDeclaration);
  const hasSemicolons = imports[0] ? imports[0].getText().endsWith(';') : /;\s*$/m.test(file.text);
  const line = `import type { ${specifiers.join(', ')} } from ${quote}${module}${quote}${hasSemicolons ? ';' : ''}${eol}`;
  const lineStart = (offset: number, linesOn: number): number =>
    file.getLineStarts()[file.getLineAndCharacterOfPosition(offset).line + linesOn] ?? file.end;
  const at = (offset: number, text: string): Edit => ({ start: offset, end: offset, text, order: -Infinity });

  const comesEarlier = ({ moduleSpecifier }: ts.ImportDeclaration): boolean => {
    const name = moduleSpecifier.getText().slice(1, -1);
    return name.startsWith('node:') || (!name.startsWith('.') && name < module);
  };
  const previous = imports.findLast(comesEarlier);
  if (previous) return at(lineStart(previous.end, 1), line);
  if (imports[0]) return at(lineStart(imports[0].getStart(), 0), line);
  const first = file.statements.find(
    (each) => !(ts.isExpressionStatement(each) && ts.isStringLiteral(each.expression)),
  );
  // A comment that touches the statement is about it, and one that stands apart is about the file.
  const trivia = first?.getFullText().slice(0, first.getLeadingTriviaWidth()) ?? '';
  const header = /^[\s\S]*\n\s*\n|^(?:#!.*)?\r?\n/.exec(trivia)?.[0] ?? '';
  return at((first?.pos ?? 0) + header.length, line + eol);
}

export const identifiersOf = (file: ts.SourceFile): ts.Identifier[] => descendants(file).filter(ts.isIdentifier);

function namedImports(file: ts.SourceFile): NamedImport[] {
  return file.statements.filter(ts.isImportDeclaration).flatMap((declaration) => {
    const list = declaration.importClause?.namedBindings;
    const module = declaration.moduleSpecifier.getText().slice(1, -1);
    return list && ts.isNamedImports(list) ? { module, declaration, list } : [];
  });
}

function quoteOf(file: ts.SourceFile): string {
  const first =
    file.statements.find(ts.isImportDeclaration)?.moduleSpecifier ?? descendants(file).find(ts.isStringLiteral);
  return first?.getText().charAt(0) ?? "'";
}
