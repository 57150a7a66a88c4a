import type { Conversation } from '../sandbox/conversation.js';

/**
 * What the checks of one plan leave for those of the next, which then start from an install that is nearly theirs and
 * from a compiler that has read its declarations. It is of one project, the last, so that a monorepo fills no disk.
 */
export interface Kept {
  project?: string;
  folder?: { readonly dir: string; remove(): Promise<void> };
  compiler?: Conversation;
}

export async function release(kept: Kept): Promise<void> {
  const { compiler, folder } = kept;
  Object.assign(kept, { project: undefined, folder: undefined, compiler: undefined });
  compiler?.end();
  await folder?.remove();
}
