import { lineAt, startOf } from '../../kit/edits.js';
import type { Node } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';

/** Why an entry cannot be rewritten safely. Plans throw it before any edit is made, so the entry stays whole. */
export class Refusal extends Error {
  constructor(
    readonly about: 'factory' | 'route' | 'transport',
    message: string,
  ) {
    super(message);
  }
}

export const noFactory = (reason: string): Refusal => new Refusal('factory', reason);
export const noRoute = (reason: string): Refusal => new Refusal('route', reason);

export function fileAndLineOf(node: Node): string {
  const { path, text } = fileOf(node);
  return `\`${path}:${lineAt(text, startOf(node))}\``;
}

export function planOrRefusal<Result>(plan: () => Result): Result | Refusal {
  try {
    return plan();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
