import { startOf } from '../../kit/edits.js';
import type { Project } from '../../kit/js/project/project.js';
import { type ModuleFormat, printList } from '../../kit/js/rewrite/templates.js';
import { append, type Node } from '../../kit/js/syntax/nodes.js';
import { declarationOf, namesIn, spaceOf } from '../../kit/js/syntax/scope.js';
import type { Style } from '../../kit/js/syntax/style.js';
import { extraLinkFor } from './entries.js';
import {
  declarationIn,
  declaresType,
  type Link,
  nameDeclaredBy,
  stemOf,
  type Template,
  templateOf,
} from './templates.js';

export interface Printing {
  readonly format: ModuleFormat;
  /** What ends a relative import: `.js`, `.ts` or nothing. */
  readonly ending: string;
  readonly style: Style;
  /** The package is on 0.2. */
  readonly isEarly: boolean;
}

/** What is needed of one template. */
interface Part {
  readonly template: Template;
  readonly exported: Set<string>;
  readonly reexports: Link[];
  /** Its declarations and imports that are in use, and whether as a value. */
  readonly used: Map<string, boolean>;
}

/** The text of each template that these names of these entries need, cut down to what they need. */
export function printTemplates(
  project: Project,
  wanted: ReadonlyMap<string, Iterable<string>>,
  how: Printing,
): Map<string, string> {
  const typed = how.format === 'typescript';
  const parts = new Map<string, Part>();
  const partOf = (stem: string): Part => {
    const part = parts.get(stem) ?? {
      template: templateOf(project, stem, typed),
      exported: new Set(),
      reexports: [],
      used: new Map(),
    };
    parts.set(stem, part);
    return part;
  };
  const follow = ({ from, imported }: Link): void => {
    const stem = stemOf(from);
    if (stem) need(stem, imported);
  };
  const use = (part: Part, name: string, asValue: boolean): void => {
    const known = part.used.get(name);
    part.used.set(name, asValue || known === true);
    if (known !== undefined) return;
    part.template.imports.filter(({ alias }) => alias === name).forEach(follow);
    for (const statement of part.template.declarations.get(name) ?? [])
      for (const id of namesIn(statement))
        if (isTopLevel(part.template, id.name, declarationOf(id))) use(part, id.name, spaceOf(id) === 'value');
  };
  const need = (stem: string, name: string): void => {
    const part = partOf(stem);
    if (part.exported.has(name)) return;
    part.exported.add(name);
    const link =
      extraLinkFor(project, stem, name, how.isEarly) ?? part.template.reexports.find(({ alias }) => alias === name);
    if (!link) return use(part, name, true);
    if (link.typeOnly && !typed) return;
    part.reexports.push(link);
    follow(link);
  };
  for (const [entry, names] of wanted) {
    partOf(entry);
    for (const name of names) need(entry, name);
  }
  return new Map([...parts].map(([stem, part]) => [stem, printPart(part, how)]));
}

/** Whether a use of a name means the module's own, and not a parameter or a variable that hides it. */
function isTopLevel({ file, declarations }: Template, name: string, declaration: Node | undefined): boolean {
  const holder = declaration && file.program.body.find(({ end = 0 }) => startOf(declaration) < (end ?? 0));
  return (
    holder !== undefined && (holder.type === 'ImportDeclaration' || (declarations.get(name)?.includes(holder) ?? false))
  );
}

function printPart({ template, exported, reexports, used }: Part, how: Printing): string {
  const { file } = template;
  const kept = file.program.body.filter((statement) => used.has(nameDeclaredBy(statement) ?? ''));
  const imports = template.imports.flatMap((link) =>
    used.has(link.alias) ? { ...link, typeOnly: !used.get(link.alias) } : [],
  );
  const body = kept.map((statement, index) => {
    // A type that an exported signature names has to stay exported.
    const isPublic =
      declaresType(statement) || (how.format !== 'commonjs' && exported.has(nameDeclaredBy(statement) ?? ''));
    const comment = file.comments.find(({ end = 0 }) => end + 1 === statement.start);
    const gap = kept[index - 1]?.end === startOf(statement) - 1 ? '' : '\n';
    return `${index > 0 ? gap : ''}${comment ? `${file.textOf(comment)}\n` : ''}${file.textOf(isPublic ? statement : declarationIn(statement))}`;
  });
  const sorted = reexports.toSorted(
    (a, b) =>
      a.from.replace('@', '!').localeCompare(b.from.replace('@', '!'), 'en') || a.alias.localeCompare(b.alias, 'en'),
  );
  if (how.format !== 'commonjs')
    return joinBlocks([printLinks('import', imports, how), printLinks('export', sorted, how), body]) || 'export {};\n';
  const required = [...imports, ...sorted.filter(({ alias }) => !used.has(alias))];
  const values = [...exported].filter(
    (name) => template.declarations.has(name) || sorted.some(({ alias }) => alias === name),
  );
  const list = values.length > 0 ? printList(values.sort(), 17, how.style) : '{}';
  return joinBlocks([printLinks('import', required, how), body, [`module.exports = ${list};`]]);
}

const joinBlocks = (blocks: readonly string[][]): string =>
  blocks.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');

function printLinks(
  keyword: 'import' | 'export',
  links: readonly Link[],
  { format, ending, style }: Printing,
): string[] {
  const bySource = new Map<string, Link[]>();
  for (const link of links) append(bySource, link.from, link);
  return [...bySource].map(([source, group]) => {
    const from = `'${stemOf(source) ? source.replace(/\.js$/, ending) : source}'`;
    const onlyTypes = group.every(({ typeOnly }) => typeOnly);
    const whole = group.find(({ imported }) => imported === 'default' || imported === '*');
    const names = group
      .filter((link) => link !== whole)
      .map(({ imported, alias, typeOnly }) => {
        const name = imported === alias ? alias : `${imported}${format === 'commonjs' ? ':' : ' as'} ${alias}`;
        return typeOnly && !onlyTypes ? `type ${name}` : name;
      });
    const list = names.length > 0 && printList(names, from.length + 19, style);
    if (format === 'commonjs') return `const ${whole?.alias ?? list} = require(${from});`;
    const clause = [whole && (whole.imported === '*' ? `* as ${whole.alias}` : whole.alias), list].filter(Boolean);
    return `${keyword} ${onlyTypes ? 'type ' : ''}${clause.join(', ')} from ${from};`;
  });
}
