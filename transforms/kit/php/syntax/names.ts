import { lazily } from '../../lazily.js';
import { CLASSES, child, closest, descendants, field, is, NAMES, nameOf, sameName } from './nodes.js';
import type { PhpFile, PhpNode } from './parse.js';

export interface Import {
  readonly alias: string;
  /** The full name, with no leading backslash. */
  readonly name: string;
  readonly clause: PhpNode;
}

interface Namespace {
  readonly name: string;
  readonly start: number;
  readonly imports: Import[];
}

/** Each namespace runs to the start of the next, whether or not it has braces. */
const namespacesOf = lazily((file: PhpFile): Namespace[] => {
  const namespaces: Namespace[] = [{ name: '', start: 0, imports: [] }];
  for (const node of file.nodes) {
    if (is(node, 'namespace_definition')) namespaces.push({ name: nameOf(node), start: node.start, imports: [] });
    if (is(node, 'namespace_use_declaration')) namespaces.at(-1)?.imports.push(...classImports(node));
  }
  return namespaces;
});

function classImports(declaration: PhpNode): Import[] {
  if (/^use\s+(?:function|const)\s/i.test(declaration.text)) return [];
  const group = field(declaration, 'body');
  const prefix = group ? `${child(declaration, 'namespace_name')?.text}\\` : '';
  return (group ?? declaration).children
    .filter((clause) => is(clause, 'namespace_use_clause') && !/^(?:function|const)\s/i.test(clause.text))
    .map((clause) => {
      const name = `${prefix}${clause.children[0]?.text}`.replace(/^\\/, '');
      return { alias: field(clause, 'alias')?.text ?? shortName(name), name, clause };
    });
}

function namespaceAt({ file, start }: PhpNode): Namespace {
  return namespacesOf(file).findLast((namespace) => namespace.start <= start) ?? { name: '', start: 0, imports: [] };
}

export const importsOf = (file: PhpFile): Import[] => namespacesOf(file).flatMap(({ imports }) => imports);

export const shortName = (name: string): string => name.slice(name.lastIndexOf('\\') + 1);

/** The full name that a class name has when it is written at a node. */
export function resolveName(written: string, at: PhpNode): string {
  if (written.startsWith('\\')) return written.slice(1);
  const { name: namespace, imports } = namespaceAt(at);
  const [first = '', ...rest] = written.split('\\');
  const imported = imports.find(({ alias }) => sameName(alias, first));
  if (imported) return [imported.name, ...rest].join('\\');
  return [namespace, ...(sameName(first, 'namespace') ? [] : [first]), ...rest].filter(Boolean).join('\\');
}

/** The full name of a declared class or function. An anonymous class gets one that no other can have. */
export function declaredName(declaration: PhpNode): string {
  if (is(declaration, 'anonymous_class')) return `${declaration.file.path}:${declaration.start}`;
  return resolveName(`namespace\\${nameOf(declaration)}`, declaration);
}

/** The class that a name stands for, `self`, `static` and `parent` included. */
export function classNamed(node: PhpNode | undefined): string | undefined {
  if (!node || !is(node, ...NAMES, 'relative_scope')) return undefined;
  if (!/^(?:self|static|parent)$/i.test(node.text)) return resolveName(node.text, node);
  const own = enclosingClass(node);
  if (sameName(node.text, 'parent')) return classNamed(child(own, 'base_clause')?.children[0]);
  return own && declaredName(own);
}

/** The class whose body holds a node. The arguments of an anonymous class belong to the code around it. */
export function enclosingClass(node: PhpNode): PhpNode | undefined {
  const owner = closest(node, 'declaration_list', 'enum_declaration_list')?.parent;
  return is(owner, ...CLASSES) ? owner : undefined;
}

/** The classes in a type such as `?A` or `A|B`. */
export function classesInType(type: PhpNode | undefined): string[] {
  return descendants(type).flatMap((node) => (is(node, 'named_type') ? (classNamed(node.children[0]) ?? []) : []));
}

/** How to write a class at a node: by the name that the file imports it under, else in full. */
export function referenceTo(className: string, at: PhpNode): string {
  return namespaceAt(at).imports.find(({ name }) => sameName(name, className))?.alias ?? `\\${className}`;
}

/** Every place where a class is named in code, `use` lines aside. */
export function classReferences(file: PhpFile): PhpNode[] {
  return file.nodes.filter((node) => {
    const { parent } = node;
    if (!parent || !is(node, ...NAMES)) return false;
    if (is(parent, 'named_type', 'object_creation_expression', 'base_clause', 'class_interface_clause')) return true;
    if (is(parent, 'class_constant_access_expression')) return parent.children[0] === node;
    return (
      node.field === 'scope' ||
      (node.field === 'right' && /\binstanceof\s*$/i.test(parent.text.slice(0, node.start - parent.start)))
    );
  });
}
