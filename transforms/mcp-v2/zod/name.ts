import { importsOf } from '../../kit/imports/editor.js';
import type { SourceFile } from '../../kit/source-file.js';

/** The local name of zod's namespace, imported if need be. */
export function zodName(file: SourceFile): string {
  return importsOf(file).name('zod', 'z');
}
