import type ts from 'typescript';

/** The innermost node that holds a span. */
export function nodeAt(file: ts.SourceFile, start: number, length: number): ts.Node {
  const holds = (node: ts.Node): boolean => node.end >= start + length && node.getStart(file) <= start;
  const descend = (node: ts.Node): ts.Node =>
    node.forEachChild((child) => (holds(child) ? descend(child) : undefined)) ?? node;
  return descend(file);
}
