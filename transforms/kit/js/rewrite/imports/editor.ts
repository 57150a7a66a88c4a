import { isBuiltin } from 'node:module';
import type * as t from '@babel/types';
import { type Code, contains, endOf, join, type Rendered, startOf } from '../../../edits.js';
import type { RuleContext } from '../../rule.js';
import { append, is, isShorthand, type Node, parentOf } from '../../syntax/nodes.js';
import { isNameInUse, referencesTo, type Space } from '../../syntax/scope.js';
import { fileOf, perFile, type SourceFile } from '../../syntax/source-file.js';
import { removalOf } from '../lists.js';
import { moduleFormatOf } from '../templates.js';
import { commentsOf, type Group, type Item, printGroup, printItem } from './print.js';
import { type Entry, type ImportStatement, type ModuleUse, moduleUsesOf, statementsOf } from './statements.js';

/** Where a name is exported. */
export interface Home {
  readonly specifier: string;
  readonly name: string;
  /** It has no value at run time. */
  readonly typeOnly?: boolean;
}

interface Placed extends Home {
  readonly alias: string;
  readonly typeOnly: boolean;
}

export const importsOf = perFile((file) => new ImportEditor(file));

/**
 * Collects what rules want of a file's imports and writes it once they have all run: statements that share a target
 * are merged, and a name whose last use was rewritten away is dropped.
 */
class ImportEditor {
  readonly #moved = new Map<Entry, Placed | 'dropped'>();
  readonly #added = new Map<string, Placed>();
  /** Local names that rules have written into new code. */
  readonly #wanted = new Set<string>();
  readonly #later: { node: Node; home: Home; space: Space }[] = [];
  readonly #claimed = new Map<string, string>();

  constructor(private readonly file: SourceFile) {}

  /** Takes a name from somewhere else. Without an alias of its own, its uses take the new name too. */
  move(context: RuleContext, entry: Entry, home: Home): void {
    const renames =
      entry.id && entry.alias === entry.imported && home.name !== entry.imported && !this.#inJsDoc(entry.alias);
    const alias = renames && this.#claim(home.name, home) ? home.name : entry.alias;
    this.#moved.set(entry, { ...home, alias, typeOnly: entry.typeOnly });
    context.count(entry.node);
  }

  drop(context: RuleContext, entry: Entry): void {
    this.#moved.set(entry, 'dropped');
    context.count(entry.node);
  }

  /** The local name for an export, imported if need be. It is safe to write anywhere in the file. */
  name(specifier: string, name: string, kind: Space = 'value'): string {
    const home = { specifier, name };
    for (const statement of statementsOf(this.file).filter(({ node }) => parentOf(node) === this.file.program)) {
      for (const entry of statement.entries) {
        const placed = this.#placeOf(statement, entry);
        if (!entry.id || placed?.specifier !== specifier || placed.name !== name || this.#isShadowed(entry.id))
          continue;
        if (placed.typeOnly && kind === 'value') this.#moved.set(entry, { ...placed, typeOnly: false });
        this.#wanted.add(placed.alias);
        return placed.alias;
      }
    }
    let alias = name;
    for (let count = 1; !this.#claim(alias, home); count++)
      alias = `${/^[a-z]/.test(name) ? 'sdk' : 'Sdk'}${name[0]?.toUpperCase()}${name.slice(1)}${count > 1 ? count : ''}`;
    this.#added.set(alias, { ...home, alias, typeOnly: kind === 'type' && this.#added.get(alias)?.typeOnly !== false });
    return alias;
  }

  /** Puts an imported name in a node's place, unless another rule rewrites that node first. */
  replaceLater(node: Node, home: Home, space: Space): void {
    this.#later.push({ node, home, space });
  }

  /** Whether a use of an imported name is still there after the edits made so far. */
  isStillUsed(entry: Entry, rendered: Rendered = this.file.edits.render()): boolean {
    if (!entry.id || this.#inJsDoc(entry.alias)) return true;
    return referencesTo(entry.id).some((use) => rendered.keeps(startOf(use)));
  }

  finish(): void {
    const { file } = this;
    if (file.edits.size + this.#moved.size + this.#added.size === 0) return;
    const rendered = file.edits.render();
    for (const { node, home, space } of this.#later) {
      if (rendered.keeps(startOf(node))) file.edits.replace(node, this.name(home.specifier, home.name, space));
    }
    removeOrphanedModules(file);
    const statements = statementsOf(file);
    const hosted = new Map<ImportStatement | undefined, Group[]>();
    const groups = new Map<string, Group>();
    const changed = new Set<ImportStatement>();
    const place = (
      placed: Placed,
      host: ImportStatement | undefined,
      shape: Pick<Group, 'form' | 'keyword'>,
      comments = {},
    ): void => {
      const scope = host ? parentOf(host.node) : file.program;
      const key = `${scope?.start} ${shape.form} ${shape.keyword} ${placed.specifier}`;
      const group = groups.get(key) ?? { ...shape, specifier: placed.specifier, items: [] };
      if (!groups.has(key)) append(hosted, host, group);
      groups.set(key, group);
      if (!group.items.some(({ alias }) => alias === placed.alias))
        group.items.push({ ...placed, imported: placed.name, ...comments });
    };

    const arriving = [...this.#moved.values(), ...this.#added.values()].flatMap((placed) =>
      placed === 'dropped' ? [] : placed.specifier,
    );
    const orphans = new Map<ImportStatement, Code[]>();
    for (const statement of statements) {
      const fates = statement.entries.map((entry) => this.#fateOf(statement, entry, rendered));
      const untouched = statement.entries.every((entry, index) => fates[index] && !this.#moved.has(entry));
      if (untouched && !arriving.includes(statement.specifier)) continue;
      changed.add(statement);
      for (const [index, entry] of statement.entries.entries()) {
        const [placed, comments] = [fates[index], { ...commentsOf(file, statement, index), written: entry.node }];
        const keyword = placed?.typeOnly ? statement.keyword : statement.keyword.replace(' type', '');
        // A name that moves from a package to a file of the repository goes among the other relative imports.
        const leaves =
          placed && isRelative(placed) && !isRelative(statement) && is(statement.node, 'ImportDeclaration');
        if (placed) place(placed, leaves ? undefined : statement, { form: statement.form, keyword }, comments);
        else for (const comment of [comments.above, comments.beside].flat()) append(orphans, statement, comment ?? '');
        if (placed && entry.id && placed.alias !== entry.alias) renameUses(entry.id, placed.alias, rendered);
      }
    }

    const commonJs = moduleFormatOf(file) === 'commonjs';
    for (const placed of [...this.#added.values()].sort((a, b) => Number(a.typeOnly) - Number(b.typeOnly))) {
      const has = (keyword: string): boolean =>
        groups.has(`${file.program.start} import ${keyword} ${placed.specifier}`);
      const keyword = placed.typeOnly && (has('import type') || !has('import')) ? 'import type' : 'import';
      const twin = [...hosted].find(
        ([host, list]) =>
          is(host?.node, 'ImportDeclaration') && list.some(({ specifier }) => specifier === placed.specifier),
      );
      const shape: Pick<Group, 'form' | 'keyword'> = commonJs
        ? { form: 'require', keyword: 'const' }
        : { form: 'import', keyword };
      // A statement whose names have all gone still marks where its module is loaded.
      const emptied = [...changed].find(
        ({ node, specifier, form }) =>
          parentOf(node) === file.program && specifier === placed.specifier && form === shape.form,
      );
      place(placed, twin?.[0] ?? emptied, shape);
    }
    if (keepsNamesSorted(statements)) for (const { items } of groups.values()) items.sort(byName);

    for (const statement of changed) this.#write(statement, hosted.get(statement) ?? [], orphans.get(statement) ?? []);
    const fresh = hosted.get(undefined) ?? [];
    const [packages, files] = [fresh.filter((group) => !isRelative(group)), fresh.filter(isRelative)];
    const [builtIn, others] = [packages.filter(isNodeModule), packages.filter((group) => !isNodeModule(group))];
    for (const batch of moduleUsesOf(file).length > 0 ? [builtIn, others, files] : [[...builtIn, ...others, ...files]])
      this.#writeNew(batch);
  }

  #placeOf(statement: ImportStatement, entry: Entry): Placed | undefined {
    const moved = this.#moved.get(entry);
    if (moved === 'dropped') return undefined;
    return (
      moved ?? { specifier: statement.specifier, name: entry.imported, alias: entry.alias, typeOnly: entry.typeOnly }
    );
  }

  #fateOf(statement: ImportStatement, entry: Entry, rendered: Rendered): Placed | undefined {
    const placed = this.#placeOf(statement, entry);
    if (!placed || !entry.id || this.#wanted.has(placed.alias) || this.isStillUsed(entry, rendered)) return placed;
    // A name that was never used is the author's business.
    return referencesTo(entry.id).length === 0 ? placed : undefined;
  }

  #write(statement: ImportStatement, groups: readonly Group[], orphans: readonly Code[]): void {
    const { file } = this;
    const [only, second] = groups;
    if (!only) return file.edits.replace(...removalOf(file, statement.node));
    const { entries, source } = statement;
    const sameList =
      only.items.length === entries.length &&
      entries.every((entry, index) => this.#placeOf(statement, entry)?.alias === only.items[index]?.alias);
    if (second || !sameList || only.keyword !== statement.keyword) {
      const printed = groups.map((group) => printGroup(file, group, statement));
      return file.edits.replace(statement.node, join([...orphans, ...printed], `\n${file.indentAt(statement.node)}`));
    }
    replaceSpecifier(source, only.specifier);
    for (const [index, item] of only.items.entries()) {
      const entry = entries[index];
      if (entry && printItem(only, item) !== printItem(only, entry))
        file.edits.replace(entry.node, printItem(only, item));
    }
  }

  /** New statements follow the last import of a package among those that open the file. Node's own modules lead. */
  #writeNew(groups: readonly Group[]): void {
    if (groups.length === 0) return;
    const { file } = this;
    const { body, directives, interpreter } = file.program;
    const specifierOf = (statement: Node): string | undefined => {
      const loads = ({ node }: ModuleUse): boolean => contains(statement, node) && endOf(statement) - endOf(node) < 40;
      const mayLoad = is(statement, 'ImportDeclaration', 'VariableDeclaration', 'TSImportEqualsDeclaration');
      return mayLoad ? moduleUsesOf(file).find(loads)?.specifier : undefined;
    };
    const end = body.findIndex((statement) => specifierOf(statement) === undefined);
    const opening = end === -1 ? body : body.slice(0, end);
    const scoped = opening.findLast((statement) =>
      (specifierOf(statement) ?? '').startsWith(groups[0]?.specifier.split('/')[0] ?? ''),
    );
    const [first] = groups;
    const bare = (specifier = ''): string => specifier.replace('node:', '');
    const anchor =
      first && isNodeModule(first)
        ? opening.findLast(
            (other) => isBuiltin(specifierOf(other) ?? '') && bare(specifierOf(other)) <= bare(first.specifier),
          )
        : (scoped ?? opening.findLast((statement) => !specifierOf(statement)?.startsWith('.')));
    const lines = groups.map((group) => [printGroup(file, group), '\n']);
    const above = anchor ?? (opening.length === 0 ? (directives.at(-1) ?? interpreter) : undefined);
    if (above && file.text.includes('\n', endOf(above)))
      file.edits.insert(file.text.indexOf('\n', endOf(above)) + 1, lines);
    else if (opening[0]) file.edits.insert(startOf(opening[0]), lines);
    else file.edits.insert(headerEnd(file), [lines, '\n']);
  }

  #claim(alias: string, home: Home): boolean {
    const owner = `${home.specifier} ${home.name}`;
    if (!this.#claimed.has(alias) && !isNameInUse(this.file.program, alias)) this.#claimed.set(alias, owner);
    return this.#claimed.get(alias) === owner;
  }

  #isShadowed(id: t.Identifier): boolean {
    const uses = new Set<Node>([id, ...referencesTo(id)]);
    const declares = (name: t.Identifier): boolean =>
      is(parentOf(name), 'VariableDeclarator', 'ArrowFunctionExpression', 'FunctionDeclaration', 'ClassDeclaration');
    return this.file.match('Identifier', { name: id.name }).some((name) => !uses.has(name) && declares(name));
  }

  #inJsDoc(name: string): boolean {
    const mention = new RegExp(`@\\w+\\s*\\{[^}]*(?<![\\w$.])${name.replaceAll('$', '\\$')}\\b`);
    return !this.file.typed && this.file.comments.some(({ value }) => mention.test(value));
  }
}

/** Removes `import z from` and `import * as z from`, where the edits took away the last use and wrote no new one. */
function removeOrphanedModules(file: SourceFile): void {
  const wholes = file.find('ImportDefaultSpecifier', 'ImportNamespaceSpecifier');
  const rendered = wholes.length > 0 ? file.edits.render() : undefined;
  for (const specifier of wholes) {
    const [statement, uses] = [parentOf(specifier), referencesTo(specifier.local)];
    if (!rendered || !is(statement, 'ImportDeclaration') || statement.specifiers.length > 1) continue;
    // A module of the repository may be loaded for what it does.
    if (file.project.resolver.resolve(file.path, statement.source.value)) continue;
    const isKept = (name: Node): boolean => rendered.keeps(startOf(name));
    if (uses.length === 0 || uses.some(isKept) || !isKept(specifier.local)) continue;
    const count = (text: string): number =>
      text.split(/[^\w$]+/).filter((word) => word === specifier.local.name).length;
    if (count(rendered.text) === count(file.textOf(statement))) file.edits.replace(...removalOf(file, statement));
  }
}

/** After the comments that stand apart at the top of a file, and before any that describe its first statement. */
function headerEnd(file: SourceFile): number {
  const first = startOf(file.program.body[0] ?? file.program);
  const gaps = [...file.text.slice(0, first).matchAll(/\r?\n\r?\n/g)].map((gap) => gap.index + gap[0].length);
  const outside = gaps.filter((at) => !file.comments.some((comment) => startOf(comment) < at && at < endOf(comment)));
  return outside.at(-1) ?? (file.text.startsWith('\uFEFF') ? 1 : 0);
}

const isRelative = ({ specifier }: { readonly specifier: string }): boolean => specifier.startsWith('.');

const isNodeModule = ({ specifier }: { readonly specifier: string }): boolean => specifier.startsWith('node:');

const byName = (a: Pick<Item, 'imported'>, b: Pick<Item, 'imported'>): number =>
  a.imported.localeCompare(b.imported, 'en');

function keepsNamesSorted(statements: readonly ImportStatement[]): boolean {
  return statements.every(({ entries }) => entries.toSorted(byName).every((entry, index) => entry === entries[index]));
}

/** Changes the text between a specifier's quotes. */
export function replaceSpecifier(source: Node, specifier: string): void {
  fileOf(source).edits.replace({ start: startOf(source) + 1, end: endOf(source) - 1 }, specifier);
}

function renameUses(id: t.Identifier, name: string, rendered: Rendered): void {
  const file = fileOf(id);
  for (const use of referencesTo(id).filter((node) => rendered.keeps(startOf(node)))) {
    const parent = parentOf(use);

    const exported = is(parent, 'ExportSpecifier') && parent.exported.start === use.start;
    file.edits.replace(use, [isShorthand(parent) ? `${id.name}: ` : '', name, exported ? ` as ${id.name}` : '']);
  }
}
