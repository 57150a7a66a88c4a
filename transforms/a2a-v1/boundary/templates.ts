import type { Project } from '../../kit/js/project/project.js';
import { type Entry, statementsOf } from '../../kit/js/rewrite/imports/statements.js';
import { readTemplate } from '../../kit/js/rewrite/templates.js';
import { append, is, type Node, nameOf } from '../../kit/js/syntax/nodes.js';
import { perProject, SourceFile } from '../../kit/js/syntax/source-file.js';
import { withoutTypes } from './to-javascript.js';

/** A name in another module: a template's stem, as `./stem.js`, or a package. */
export interface Link extends Pick<Entry, 'imported' | 'alias' | 'typeOnly'> {
  readonly from: string;
}

export interface Template {
  readonly file: SourceFile;
  readonly imports: readonly Link[];
  readonly reexports: readonly Link[];
  readonly declarations: ReadonlyMap<string, readonly Node[]>;
}

export const stemOf = (specifier: string): string | undefined => /^\.\/(.*)\.js$/.exec(specifier)?.[1];

/** A statement without its `export`. */
export const declarationIn = (statement: Node): Node =>
  is(statement, 'ExportNamedDeclaration') ? (statement.declaration ?? statement) : statement;

export const declaresType = (statement: Node): boolean =>
  is(declarationIn(statement), 'TSInterfaceDeclaration', 'TSTypeAliasDeclaration');

export function nameDeclaredBy(statement: Node): string | undefined {
  const node = declarationIn(statement);
  if (is(node, 'VariableDeclaration')) return nameOf(node.declarations[0]?.id);
  return 'id' in node ? nameOf(node.id) : undefined;
}

/** The templates share these, but 0.3's root had no such names. */
const NOT_IN_ROOT = ['Metadata', 'RpcCall', 'AgentExecutionEvent', 'Webhook', 'WebhookQuery', 'WebhookKey'];

const parsedIn = perProject(() => new Map<string, Template>());

export function templateOf(project: Project, stem: string, typed: boolean): Template {
  const template = parsedIn(project).get(`${stem} ${typed}`) ?? parse(project, stem, typed);
  parsedIn(project).set(`${stem} ${typed}`, template);
  return template;
}

function parse(project: Project, stem: string, typed: boolean): Template {
  const source = new SourceFile(project, 'template.ts', readTemplate('a2a-v1', `boundary/${stem}`));
  const file = typed ? source : new SourceFile(project, 'template.ts', withoutTypes(source));
  const declarations = new Map<string, Node[]>();
  for (const statement of file.program.body) {
    const name = nameDeclaredBy(statement);
    if (name) append(declarations, name, statement);
  }
  const imports = file.find('ImportDeclaration').flatMap(({ specifiers, source: { value: from }, importKind }) =>
    specifiers.map((item): Link => {
      const whole = is(item, 'ImportDefaultSpecifier') ? 'default' : '*';
      const imported = is(item, 'ImportSpecifier') ? (nameOf(item.imported) ?? '') : whole;
      return { from, imported, alias: item.local.name, typeOnly: importKind === 'type' };
    }),
  );
  const listed = statementsOf(file).flatMap(({ form, specifier: from, entries }) =>
    form === 'export' ? entries.map((entry): Link => ({ ...entry, from })) : [],
  );
  const starred = file.find('ExportAllDeclaration').flatMap(({ source: { value: from } }) =>
    exportsOf(templateOf(project, stemOf(from) ?? '', true))
      .filter((name) => !NOT_IN_ROOT.includes(name))
      .map((name): Link => ({ from, imported: name, alias: name, typeOnly: true })),
  );
  return { file, imports, declarations, reexports: [...listed, ...starred] };
}

export function exportsOf({ declarations, reexports }: Template): string[] {
  const declared = [...declarations].filter(([, [first]]) => is(first, 'ExportNamedDeclaration'));
  return [...declared.map(([name]) => name), ...reexports.map(({ alias }) => alias)];
}
