import type * as t from '@babel/types';
import { requiredBy } from '../../analysis/flow/calls.js';
import { is, isNamed, keyOf, type Node, nameOf, parentOf, stringOf } from '../../syntax/nodes.js';
import { fileOf, perFile, type SourceFile } from '../../syntax/source-file.js';

export type Form = 'import' | 'export' | 'require' | 'await';

/** One name in a statement's braces. */
export interface Entry {
  readonly node: Node;
  readonly imported: string;
  /** The local name, or in a re-export the exported one. */
  readonly alias: string;
  /** The local name's declaration; absent in a re-export. */
  readonly id?: t.Identifier;
  readonly typeOnly: boolean;
}

/** A statement that takes a plain list of names from one module, and so can be split and merged. */
export interface ImportStatement {
  readonly node: Node;
  readonly form: Form;
  /** What stands before the braces: `import`, `import type`, `export`, `const`, … */
  readonly keyword: string;
  readonly source: Node;
  readonly specifier: string;
  readonly entries: readonly Entry[];
}

export const statementsOf = perFile((file): ImportStatement[] =>
  file.find('ImportDeclaration', 'ExportNamedDeclaration', 'VariableDeclaration').flatMap((node) => {
    const statement = is(node, 'VariableDeclaration') ? destructuring(node) : declaration(node);
    return statement && statement.entries.length > 0 ? [statement] : [];
  }),
);

function declaration(node: t.ImportDeclaration | t.ExportNamedDeclaration): ImportStatement | undefined {
  if (!node.source) return undefined;
  const form = is(node, 'ImportDeclaration') ? 'import' : 'export';
  const allTypes = (is(node, 'ImportDeclaration') ? node.importKind : node.exportKind) === 'type';
  const entries: Entry[] = [];
  for (const item of node.specifiers) {
    if (is(item, 'ImportSpecifier')) {
      const typeOnly = allTypes || item.importKind === 'type';
      entries.push({
        node: item,
        imported: nameOf(item.imported) ?? '',
        alias: item.local.name,
        id: item.local,
        typeOnly,
      });
    } else if (is(item, 'ExportSpecifier')) {
      const typeOnly = allTypes || item.exportKind === 'type';
      entries.push({ node: item, imported: item.local.name, alias: nameOf(item.exported) ?? '', typeOnly });
    } else return undefined;
  }
  return {
    node,
    form,
    keyword: allTypes ? `${form} type` : form,
    source: node.source,
    specifier: node.source.value,
    entries,
  };
}

function destructuring(node: t.VariableDeclaration): ImportStatement | undefined {
  const [only, second] = node.declarations;
  if (!only || second || !is(only.id, 'ObjectPattern') || only.id.typeAnnotation) return undefined;
  if (!is(parentOf(node), 'Program', 'BlockStatement')) return undefined;
  const { init } = only;
  const required = is(init, 'CallExpression') && isNamed(init.callee, 'require') ? init.arguments[0] : undefined;
  const source = is(init, 'AwaitExpression') && is(init.argument, 'ImportExpression') ? init.argument.source : required;
  const specifier = stringOf(source);
  if (!source || specifier === undefined) return undefined;
  const entries: Entry[] = [];
  for (const item of only.id.properties) {
    const imported = keyOf(item);
    if (imported === undefined || !is(item, 'ObjectProperty') || !is(item.value, 'Identifier')) return undefined;
    entries.push({ node: item, imported, alias: item.value.name, id: item.value, typeOnly: false });
  }
  return { node, form: required ? 'require' : 'await', keyword: node.kind, source, specifier, entries };
}

/** A place that names a module, in any form but a comment or a mock. */
export interface ModuleUse {
  readonly specifier: string;
  readonly source: Node;
  /** The declaration, the `import()`, the `require()` or the `import()` type. */
  readonly node: Node;
}

export const moduleUsesOf = perFile((file: SourceFile): ModuleUse[] =>
  file
    .find(
      'ImportDeclaration',
      'ExportNamedDeclaration',
      'ExportAllDeclaration',
      'ImportExpression',
      'TSImportType',
      'TSExternalModuleReference',
      'CallExpression',
    )
    .flatMap((node) => {
      const source = sourceOf(node);
      const specifier = stringOf(source);
      return source && specifier !== undefined ? [{ specifier, source, node }] : [];
    }),
);

function sourceOf(node: Node): Node | null | undefined {
  if (is(node, 'CallExpression')) return requiredBy(node) === undefined ? undefined : node.arguments[0];
  if (is(node, 'TSImportType')) return node.argument;
  if (is(node, 'TSExternalModuleReference')) return node.expression;
  return 'source' in node ? node.source : undefined;
}

/** The names in a use's braces, where it is a plain statement. */
export const entriesOf = (use: ModuleUse): readonly Entry[] | undefined =>
  statementsOf(fileOf(use.node)).find(({ source }) => source === use.source)?.entries;

/** The names in the braces of a file's plain statements, or of those whose specifier matches. */
export const entriesIn = (file: SourceFile, specifiers = /^/): Entry[] =>
  statementsOf(file).flatMap(({ specifier, entries }) => (specifiers.test(specifier) ? entries : []));
