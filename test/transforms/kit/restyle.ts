import { statementsOf } from '../../../transforms/kit/js/rewrite/imports/statements.js';
import { childrenOf, is, type Node, parentOf } from '../../../transforms/kit/js/syntax/nodes.js';
import { isScript } from '../../../transforms/kit/js/syntax/parse.js';
import { declarationOf, isBindingName, referencesTo } from '../../../transforms/kit/js/syntax/scope.js';
import type { SourceFile } from '../../../transforms/kit/js/syntax/source-file.js';
import type { Files } from './fixture-runner.js';
import { open, parsed } from './open.js';

/** Other ways to write the same program. Each keeps every line where it is. */
export const RESTYLINGS: Record<string, (file: SourceFile) => string> = {
  quotes(file) {
    for (const node of file
      .find('StringLiteral')
      .filter((literal) => !/['"\\]/.test(file.textOf(literal).slice(1, -1)))) {
      const quote = file.textOf(node).startsWith('"') ? "'" : '"';
      file.edits.replace(node, quote + node.value + quote);
    }
    return file.edits.render().text;
  },
  semicolons(file) {
    for (const { end } of file.find(
      'ImportDeclaration',
      'VariableDeclaration',
      'ExpressionStatement',
      'ReturnStatement',
    )) {
      const at = (end ?? 0) - 1;
      if (/^;\r?\n\s*[\w}]/.test(file.text.slice(at, at + 80))) file.edits.replace({ start: at, end }, '');
    }
    return file.edits.render().text;
  },
  tabs(file) {
    const literals = file.find('TemplateElement');
    const inLiteral = (at: number) => literals.some(({ start, end }) => (start ?? 0) < at && at <= (end ?? 0));
    return file.text.replace(/^( {2})+/gm, (spaces, _, at) =>
      inLiteral(at) ? spaces : '\t'.repeat(spaces.length / 2),
    );
  },
  aliases(file) {
    const imports = statementsOf(file).filter(
      ({ specifier }) => !specifier.startsWith('.') && !file.text.includes('/** @'),
    );
    for (const [form, { id, node, imported, alias }] of imports.flatMap(({ form, entries }) =>
      entries.map((entry) => [form, entry] as const),
    )) {
      if (!id || alias !== imported) continue;
      const name = `${alias}_`;
      file.edits.replace(node, [node, form === 'import' ? ` as ${name}` : `: ${name}`]);
      for (const use of referencesTo(id)) {
        const parent = parentOf(use);
        const exported = is(parent, 'ExportSpecifier') && parent.exported.start === use.start;
        file.edits.replace(
          use,
          (is(parent, 'ObjectProperty') && parent.shorthand ? `${alias}: ${name}` : name) +
            (exported ? ` as ${alias}` : ''),
        );
      }
    }
    return file.edits.render().text;
  },
  crlf: (file) => file.text.replace(/\r?\n/g, '\r\n'),
  bom: (file) => `\uFEFF${file.text.replace('\uFEFF', '')}`,
};

export function restyle(files: Files, names: readonly string[]): Files {
  const apply = (path: string, text: string, name: string) => {
    const file = isScript(path) ? open({ [path]: text }).file(path) : undefined;
    return (file && RESTYLINGS[name]?.(file)) ?? text;
  };
  return new Map(
    [...files].map(([path, text]) => [path, names.reduce((current, name) => apply(path, current, name), text)]),
  );
}

/** A program with its style taken out: no punctuation, and imported names spelt as what they import. */
export function meaningOf(path: string, text: string): unknown {
  if (!isScript(path) || !open({ [path]: text }).file(path)) return text;
  const file = parsed(path, text);
  const statements = statementsOf(file).filter(({ form }) => form !== 'export');
  const imported = new Map<Node | undefined, string>(
    statements.flatMap(({ specifier, entries }) =>
      entries.map(({ id, imported }) => [id, `${specifier}#${imported}`] as const),
    ),
  );
  const describe = (node: Node): unknown => {
    if (is(node, 'Identifier', 'JSXIdentifier') && isBindingName(node) && imported.has(declarationOf(node)))
      return imported.get(declarationOf(node));
    const own = is(node, 'TemplateElement')
      ? node.value.cooked
      : Object.entries(node).filter(
          ([key, value]) => /^(name|value|operator|kind|optional)$/.test(key) && typeof value !== 'object',
        );
    const children = childrenOf(node).filter((child) => !statements.some((statement) => statement.node === child));
    return [node.type, own, ...children.map(describe)];
  };
  return {
    imports: [...new Set(imported.values())].sort(),
    program: describe(file.program),
    comments: file.comments.length,
  };
}
