import type * as t from '@babel/types';
import { contains, Edits, endOf, type Span, startOf } from '../../edits.js';
import { lazily, remembered } from '../../lazily.js';
import type { Place } from '../../rule.js';
import type { Project } from '../project/project.js';
import {
  append,
  CALLS,
  type Call,
  indexTree,
  is,
  isMember,
  keyOf,
  MEMBERS,
  type Member,
  type Node,
  type NodeOf,
  parentOf,
} from './nodes.js';
import { isTypeScript, parseScript } from './parse.js';
import { type Style, styleOf } from './style.js';

// Kept on the nodes that are asked about, like their parents.
const FILE = Symbol('file');
type InFile = Node & { [FILE]?: SourceFile };

export function fileOf(node: InFile): SourceFile {
  let file = node[FILE];
  if (file) return file;
  for (let at: InFile | undefined = parentOf(node); at && !file; at = parentOf(at)) file = at[FILE];
  if (!file) throw new Error(`A ${node.type} belongs to no parsed file`);
  node[FILE] = file;
  return file;
}

/** Computes something about a file when it is first asked for. */
export const perFile = <Result>(compute: (file: SourceFile) => Result): ((file: SourceFile) => Result) =>
  lazily(compute);

/** Computes something about a project when it is first asked for. */
export const perProject = <Result>(compute: (project: Project) => Result): ((project: Project) => Result) =>
  lazily(compute);

/** A parsed script, and the edits that rules have made in it. The tree itself never changes. */
export class SourceFile {
  readonly program: t.Program;
  readonly comments: readonly t.Comment[];
  readonly calls: readonly Call[];
  readonly members: readonly Member[];
  readonly typed: boolean;
  readonly edits: Edits;
  readonly #byType: Map<string, Node[]>;
  #style: Style | undefined;

  constructor(
    readonly project: Project,
    readonly path: string,
    readonly text: string,
  ) {
    const ast = parseScript(path, text);
    this.program = ast.program;
    this.comments = ast.comments ?? [];
    this.typed = isTypeScript(path);
    this.edits = new Edits(text);
    this.#byType = indexTree(ast.program);
    this.calls = this.#indexed(CALLS);
    this.members = this.#indexed(MEMBERS);
    (ast.program as InFile)[FILE] = this;
  }

  get style(): Style {
    this.#style ??= styleOf(this);
    return this.#style;
  }

  /** The nodes of these types, in the order of the text. */
  find<Type extends Node['type']>(...types: Type[]): NodeOf<Type>[] {
    return this.#indexed(types).slice();
  }

  #indexed<Type extends Node['type']>(types: readonly Type[]): readonly NodeOf<Type>[] {
    const nodes = remembered(this.#byType, types.join(), () =>
      types.flatMap((type) => this.#byType.get(type) ?? []).sort((a, b) => startOf(a) - startOf(b)),
    );
    return nodes as NodeOf<Type>[];
  }

  /** The nodes of a type that have these fields, such as `{ operator: 'instanceof' }`. */
  match<Type extends Node['type']>(type: Type, fields: Partial<NodeOf<Type>>): NodeOf<Type>[] {
    const wanted = Object.entries(fields);
    return this.find(type).filter((node) => wanted.every(([key, value]) => Reflect.get(node, key) === value));
  }

  /** The original text. To keep other rules' edits, put the node itself into `Code` instead. */
  textOf(span: Span): string {
    return this.text.slice(startOf(span), endOf(span));
  }

  commentsIn(span: Span): t.Comment[] {
    return this.comments.filter((comment) => contains(span, comment));
  }

  /** The white space that opens the line on which a span starts. */
  indentAt(span: Span): string {
    const before = this.text.slice(this.text.lastIndexOf('\n', startOf(span) - 1) + 1, startOf(span));
    return /^[ \t]*/.exec(before)?.[0] ?? '';
  }

  quote(value: string): string {
    const { quote } = this.style;
    const escaped = JSON.stringify(value).slice(1, -1);
    return quote + (quote === '"' ? escaped : escaped.replaceAll('\\"', '"').replaceAll("'", "\\'")) + quote;
  }

  /** A stretch of text, or the point at an offset, for a rule to edit or report at. */
  at(where: Span | number): Place<SourceFile> {
    const { start, end } = typeof where === 'number' ? { start: where, end: where } : where;
    return { file: this, start, end };
  }
}

const byKey = perFile((file) => {
  const nodes = new Map<string | undefined, Node[]>();
  for (const node of file.find(...MEMBERS, 'ObjectProperty')) append(nodes, keyOf(node), node);
  return nodes;
});

/** The member accesses and the properties that have one of these keys, in the order of the text. */
export function nodesNamed(file: SourceFile, ...keys: string[]): Node[] {
  const nodes = byKey(file);
  const present = keys.filter((key) => nodes.has(key));
  return present.flatMap((key) => nodes.get(key) ?? []).sort((a, b) => startOf(a) - startOf(b));
}

export const membersNamed = (file: SourceFile, ...keys: string[]): Member[] =>
  nodesNamed(file, ...keys).filter(isMember);

export const propertiesNamed = (file: SourceFile, ...keys: string[]): t.ObjectProperty[] =>
  nodesNamed(file, ...keys).filter((node) => is(node, 'ObjectProperty'));
