import { createRequire } from 'node:module';
import { Language, Parser, type TreeCursor } from 'web-tree-sitter';
import { Edits } from '../../edits.js';

export interface PhpFile {
  readonly path: string;
  readonly text: string;
  /** Every node but comments, each before its children. */
  readonly nodes: readonly PhpNode[];
  readonly comments: readonly PhpNode[];
  /** The offset of the first syntax error, if there is one. */
  readonly errorAt?: number;
  readonly edits: Edits;
}

/** A named node of tree-sitter's PHP grammar. Offsets count UTF-16 units, as strings do. */
export interface PhpNode {
  readonly type: string;
  /** The role that it has in its parent: `name`, `body`, `left`. */
  readonly field?: string;
  readonly start: number;
  readonly end: number;
  readonly text: string;
  readonly file: PhpFile;
  readonly parent?: PhpNode;
  readonly children: PhpNode[];
}

export type PhpParser = (path: string, text: string) => PhpFile;

/**
 * PHP allows a keyword as an argument's name, as in `f(list: true)`, and the grammar does not. So it is shown such
 * names blanked out; nodes take their text from the original.
 */
const ARGUMENT_NAME = /\b(?=[a-z])(?<=[(,]\s*)[a-z_]+(?=\s*:(?!:))/gi;

let loading: Promise<PhpParser> | undefined;

/** The parser is WebAssembly, so it needs no PHP on the host. */
export function loadPhpParser(): Promise<PhpParser> {
  loading ??= (async () => {
    await Parser.init();
    const grammar = await Language.load(createRequire(import.meta.url).resolve('#php-grammar'));
    const parser = new Parser().setLanguage(grammar);
    return (path, text) => parse(parser, path, text);
  })();
  return loading;
}

/** Tree-sitter's nodes are views that have no identity and must be freed, so the tree is copied out of it. */
function parse(parser: Parser, path: string, text: string): PhpFile {
  // The grammar trips over a last line that is a comment ending in `?`, unless a line break follows.
  const tree = parser.parse(`${text.replace(ARGUMENT_NAME, (name) => '_'.repeat(name.length))}\n`);
  if (!tree) throw new Error(`The PHP parser gave up on ${path}`);
  const cursor = tree.walk();
  const nodes: PhpNode[] = [];
  const comments: PhpNode[] = [];
  const file = {
    path,
    text,
    nodes,
    comments,
    edits: new Edits(text),
    errorAt: tree.rootNode.hasError ? text.length : undefined,
  };

  const ancestors: (PhpNode | undefined)[] = [];
  for (let more = true; more; ) {
    const parent = ancestors.at(-1);
    if (cursor.nodeType === 'ERROR' || cursor.nodeIsMissing)
      file.errorAt = Math.min(file.errorAt ?? 0, cursor.startIndex);
    const node = cursor.nodeIsNamed ? nodeAt(cursor, file, parent) : undefined;
    if (node?.type === 'comment') comments.push(node);
    else if (node) {
      nodes.push(node);
      parent?.children.push(node);
    }
    if (cursor.gotoFirstChild()) ancestors.push(node ?? parent);
    else more = gotoNext(cursor, ancestors);
  }
  cursor.delete();
  tree.delete();
  return file;
}

function nodeAt(cursor: TreeCursor, file: PhpFile, parent: PhpNode | undefined): PhpNode {
  const { nodeType: type, currentFieldName, startIndex: start, endIndex: end } = cursor;
  return {
    type,
    field: currentFieldName ?? undefined,
    start,
    end,
    text: file.text.slice(start, end),
    file,
    parent,
    children: [],
  };
}

function gotoNext(cursor: TreeCursor, ancestors: unknown[]): boolean {
  while (!cursor.gotoNextSibling()) {
    if (!cursor.gotoParent()) return false;
    ancestors.pop();
  }
  return true;
}
