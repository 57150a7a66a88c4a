import { classNamed, declaredName } from '../syntax/names.js';
import { CLASSES, child, field, is, nameOf, nodesIn, parametersOf, sameName } from '../syntax/nodes.js';
import type { PhpFile, PhpNode } from '../syntax/parse.js';

/** The classes and functions that a repository declares. Every name is a full one. */
export interface Declarations {
  classNamed(name: string): PhpNode | undefined;
  functionNamed(name: string): PhpNode | undefined;
  /** The class, then all that it extends, implements or uses, nearest first. */
  lineage(name: string): string[];
  isA(name: string | undefined, ancestor: string): boolean;
  /** Members are looked up through the lineage, as far as the repository declares it. */
  method(className: string, name: string): PhpNode | undefined;
  /** A `property_element`, or a constructor's promoted parameter. `name` has its dollar sign. */
  property(className: string, name: string): PhpNode | undefined;
  constant(className: string, name: string): PhpNode | undefined;
}

/** `knownParents` gives what classes from elsewhere extend. */
export function indexDeclarations(
  files: readonly PhpFile[],
  knownParents: Readonly<Record<string, string>>,
): Declarations {
  const index = (...types: readonly string[]): Map<string, PhpNode> =>
    new Map(nodesIn(files, ...types).map((node) => [declaredName(node).toLowerCase(), node]));
  const classes = index(...CLASSES);
  const functions = index('function_definition');
  const outside = new Map(Object.entries(knownParents).map(([name, parent]) => [name.toLowerCase(), parent]));

  const parentsOf = (name: string): string[] => {
    const declaration = classes.get(name);
    if (!declaration) return [outside.get(name) ?? []].flat();
    const traits = membersOf(declaration).filter((member) => is(member, 'use_declaration'));
    const clauses = [...traits, child(declaration, 'base_clause'), child(declaration, 'class_interface_clause')];
    return clauses.flatMap((clause) => clause?.children ?? []).flatMap((node) => classNamed(node) ?? []);
  };
  const lineage = (name: string): string[] => {
    const names = new Set([name.toLowerCase()]);
    for (const next of names) for (const parent of parentsOf(next)) names.add(parent.toLowerCase());
    return [...names];
  };
  const members = (className: string): PhpNode[] => lineage(className).flatMap((name) => membersOf(classes.get(name)));

  return {
    classNamed: (name) => classes.get(name.toLowerCase()),
    functionNamed: (name) => functions.get(name.toLowerCase()),
    lineage,
    isA: (name, ancestor) => name !== undefined && lineage(name).includes(ancestor.toLowerCase()),
    method: (className, name) =>
      members(className).find((member) => is(member, 'method_declaration') && sameName(nameOf(member), name)),
    property: (className, name) =>
      members(className)
        .flatMap((member) => (is(member, 'method_declaration') ? parametersOf(member) : member.children))
        .find((node) => is(node, 'property_element', 'property_promotion_parameter') && nameOf(node) === name),
    constant: (className, name) =>
      members(className)
        .flatMap((member) => member.children)
        .find((node) => is(node, 'const_element') && node.children[0]?.text === name),
  };
}

const membersOf = (declaration: PhpNode | undefined): readonly PhpNode[] => field(declaration, 'body')?.children ?? [];
