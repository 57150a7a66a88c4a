import type * as t from '@babel/types';
import j from 'jscodeshift';
import { type Code, contains, Edits, endOf, type Span, startOf } from './edits.js';
import type { RuleInfo, Severity } from './migration.js';
import { isTypeScript, parseScript } from './parse.js';
import type { Project } from './project.js';
import { type Style, styleOf } from './style.js';
import { childrenOf, indexTree, type Node, type NodeOf, parentOf } from './syntax.js';

export interface Note {
  readonly rule: string;
  readonly severity: Severity;
  readonly offset: number;
  readonly message: string;
}

const files = new WeakMap<Node, SourceFile>();

export function fileOf(node: Node): SourceFile {
  let root = node;
  for (let at = parentOf(node); at; at = parentOf(at)) root = at;
  const file = files.get(root);
  if (!file) throw new Error(`A ${node.type} belongs to no parsed file`);
  return file;
}

function lazily<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, { value: Result }>();
  return (key) => {
    const result = results.get(key) ?? { value: compute(key) };
    results.set(key, result);
    return result.value;
  };
}

/** Reports in the node's own file, wherever a value was followed to. */
export function followUp(node: Node, severity: Severity, message: string, rule?: RuleInfo): void {
  fileOf(node).followUp(node, severity, message, rule);
}

/** Computes something about a file when it is first asked for. */
export const perFile = <Result>(compute: (file: SourceFile) => Result): ((file: SourceFile) => Result) =>
  lazily(compute);

/** Computes something about a project when it is first asked for. */
export const perProject = <Result>(compute: (project: Project) => Result): ((project: Project) => Result) =>
  lazily(compute);

/** A parsed script, and the edits and follow-ups that rules have made in it. The tree itself never changes. */
export class SourceFile {
  readonly program: t.Program;
  readonly comments: readonly t.Comment[];
  readonly typed: boolean;
  readonly edits: Edits;
  readonly notes: Note[] = [];
  /** The statements that each rule has rewritten. */
  readonly rewritten = new Map<string, Set<Node>>();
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
    files.set(ast.program, this);
  }

  get style(): Style {
    this.#style ??= styleOf(this);
    return this.#style;
  }

  /** From an index made in one walk: a jscodeshift `find()` walks the file each time, and skips some decorators. */
  find<Type extends Node['type']>(...types: Type[]): NodeOf<Type>[] {
    const key = types.join();
    const nodes =
      this.#byType.get(key) ??
      types.flatMap((type) => this.#byType.get(type) ?? []).sort((a, b) => startOf(a) - startOf(b));
    this.#byType.set(key, nodes);
    return nodes.slice() as NodeOf<Type>[];
  }

  /** The nodes of a type that fit a jscodeshift pattern, such as `{ operator: 'instanceof' }`. */
  match<Type extends Node['type']>(type: Type, pattern: object): NodeOf<Type>[] {
    return this.find(type).filter((node) => j.match(node as j.ASTNode, pattern as j.ASTNode));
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

  replace(span: Span, replacement: Code): void {
    this.edits.replace(span, replacement);
    this.credit(span);
  }

  insert(offset: number, text: Code): void {
    this.replace({ start: offset, end: offset }, text);
  }

  wrap(span: Span, before: Code, after: Code): void {
    this.replace(span, [before, span, after]);
  }

  /** Counts the statement at a span as rewritten by the running rule. */
  credit(span: Span): void {
    const { rule } = this.project;
    const statements = this.rewritten.get(rule) ?? new Set();
    this.rewritten.set(rule, statements.add(statementAt(this.program, span)));
  }

  /** Reports under the running rule's id, unless another is given. The message says what breaks and what to write instead. */
  followUp(span: Span, severity: Severity, message: string, rule?: RuleInfo): void {
    this.notes.push({ rule: rule?.id ?? this.project.rule, severity, offset: startOf(span), message });
  }
}

function statementAt(root: Node, span: Span): Node {
  let statement = root;
  for (let at: Node | undefined = root; at; at = childrenOf(at).find((child) => contains(child, span))) {
    if (/(?<!Block)Statement$|Declaration$/.test(at.type)) statement = at;
  }
  return statement;
}
