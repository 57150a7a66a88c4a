import type * as t from '@babel/types';
import { contains, Edits, endOf, type Span, startingIn, startOf } from '../../edits.js';
import { lazily, remembered } from '../../lazily.js';
import type { Place } from '../../rule.js';
import type { Project, Run } from '../project/project.js';
import {
  append,
  CALLS,
  type Call,
  indexTree,
  is,
  isMember,
  keyOf,
  linksOf,
  MEMBERS,
  type Member,
  type Node,
  type NodeOf,
} from './nodes.js';
import { isTypeScript, parseScript } from './parse.js';
import { type Style, styleOf } from './style.js';

export const fileOf = (node: Node): SourceFile => linksOf(node).file;

/** Computes something about a file when a run of the rules first asks for it. */
export function perFile<Result>(compute: (file: SourceFile) => Result): (file: SourceFile) => Result {
  const resultsOf = perProject(() => new WeakMap<SourceFile, Result>());
  return (file) => remembered(resultsOf(file.project), file, compute);
}

/** Computes something about a project when a run of the rules first asks for it. */
export function perProject<Result>(compute: (project: Project) => Result): (project: Project) => Result {
  const resultOf = lazily((run: Run) => compute(run.project));
  return ({ run }) => resultOf(run);
}

/** Computes something that follows from a file's text alone, once for all runs. */
export const perText = <Result>(compute: (file: SourceFile) => Result): ((file: SourceFile) => Result) =>
  lazily(compute);

const editsOf = perFile(({ text }) => new Edits(text));

/** A parsed script, and the edits that rules have made in it. The tree itself never changes. */
export class SourceFile {
  readonly program: t.Program;
  readonly comments: readonly t.Comment[];
  readonly calls: readonly Call[];
  readonly members: readonly Member[];
  readonly typed: boolean;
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
    this.#byType = indexTree(ast.program, this);
    this.calls = this.#indexed(CALLS);
    this.members = this.#indexed(MEMBERS);
  }

  get edits(): Edits {
    return editsOf(this);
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
    return startingIn(this.comments, startOf(span), endOf(span)).filter((comment) => contains(span, comment));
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

const byKey = perText((file) => {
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
