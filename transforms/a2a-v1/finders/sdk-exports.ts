import type { Home } from '../../kit/js/rewrite/imports/editor.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { helperHome } from '../helpers/modules.js';
import { entryOf } from '../model/schema.js';
import { SDK } from '../targets.js';

const RENAMED: Readonly<Record<string, string>> = {
  MessageSendParams: 'SendMessageRequest',
  MessageSendConfiguration: 'SendMessageConfiguration',
  TaskQueryParams: 'GetTaskRequest',
  // It has every field of a SubscribeToTaskRequest too, so it serves both uses.
  TaskIdParams: 'CancelTaskRequest',
};

const PART_TYPES = /^((Text|Data|File)Part|FileWith(Bytes|Uri))$/;

export function homeOf(file: SourceFile, specifier: string, name: string): Home | undefined {
  if (specifier !== SDK) return undefined;
  if (PART_TYPES.test(name))
    return file.typed ? { ...helperHome(file, name), typeOnly: true } : { specifier, name: 'Part' };
  const renamed = entryOf(RENAMED, name);
  return renamed ? { specifier, name: renamed, typeOnly: true } : undefined;
}
