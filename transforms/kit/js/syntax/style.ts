import type { SourceFile } from './source-file.js';

/** How a file is written, so that new text looks like the text around it. */
export interface Style {
  readonly quote: '"' | "'";
  readonly semicolon: ';' | '';
  /** One level of indentation. */
  readonly indent: string;
  /** What stands inside one-line braces. */
  readonly pad: ' ' | '';
  /** Whether lists with an item on each line end in a comma. */
  readonly trailingComma: boolean;
  /** The length past which a new line should be broken. */
  readonly width: number;
}

const FORMATTER_CONFIG = /^(\.prettierrc(\.\w+)?|prettier\.config\.\w+|biome\.jsonc?)$/;

export function styleOf(file: SourceFile): Style {
  const mostly = <Item>(items: readonly Item[], test: (item: Item) => boolean): boolean =>
    items.filter(test).length * 2 >= items.length;
  const texts = (nodes: Parameters<SourceFile['textOf']>[0][]): string[] => nodes.map((node) => file.textOf(node));
  const statements = texts(
    file.find('ImportDeclaration', 'ExpressionStatement', 'ReturnStatement', 'VariableDeclaration'),
  );
  const braces = texts(file.find('ObjectExpression', 'ObjectPattern', 'ImportDeclaration')).flatMap(
    (text) => /\{[\s\S]*\w[\s\S]*\}/.exec(text)?.[0] ?? [],
  );
  const blocks = file
    .find('ObjectExpression')
    .filter((node) => file.textOf({ start: node.start, end: node.properties[0]?.start ?? node.start }).includes('\n'));
  return {
    quote: mostly(file.find('StringLiteral'), (node) => file.textOf(node).startsWith("'")) ? "'" : '"',
    semicolon: mostly(statements, (text) => text.endsWith(';')) ? ';' : '',
    indent: indentOf(file.text),
    pad: mostly(
      braces.filter((text) => !text.includes('\n')),
      (text) => text.startsWith('{ '),
    )
      ? ' '
      : '',
    trailingComma: mostly(blocks, (node) => node.extra?.trailingComma !== undefined),
    width: widthOf(file),
  };
}

function indentOf(text: string): string {
  const opening = /^([ \t]*)[^\s*/].*[{([]\r?\n\1([ \t]+)[^\s*]/m.exec(text)?.[2];
  return opening?.startsWith('\t') ? '\t' : (opening ?? '  ');
}

function widthOf(file: SourceFile): number {
  const { tree } = file.project;
  const config = tree.paths.find((path) => FORMATTER_CONFIG.test(path));
  if (config) return Number(/(?:printWidth|lineWidth)\W+(\d+)/.exec(tree.read(config) ?? '')?.[1] ?? 80);
  return file.text.split(/\r?\n/).reduce((width, line) => Math.min(140, Math.max(width, line.length)), 100);
}
