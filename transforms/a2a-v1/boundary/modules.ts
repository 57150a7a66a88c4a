import { posix } from 'node:path';
import { moduleFormatOf, restyle } from '../../kit/js/rewrite/templates.js';
import { importEnding } from '../helpers/placement.js';
import { compilerOptionsOf } from '../model/package-config.js';
import { BOUNDARY_HEADER } from '../targets.js';
import type { Copy } from './copies.js';
import { isType } from './entries.js';
import { isOnEarlySdk, namesWantedOf } from './names.js';
import { requestReadIn } from './own-endpoints.js';
import { printTemplates } from './print.js';
import { declarationsOf } from './to-javascript.js';

/** What a copy has in the place of the templates' defaults. */
function adjustmentsFor(copy: Copy): (readonly [from: string, to: string])[] {
  const keepOld = copy.model.project.settings.a2aLegacyCompat !== false;
  const serveNew = !keepOld || !requestReadIn(copy);
  const protocols = ['keepOld: true, serveNew: true', `keepOld: ${keepOld}, serveNew: ${serveNew}`] as const;
  if (!isOnEarlySdk(copy.model)) return [protocols];
  return [
    protocols,
    ['/agent-card.json', '/agent.json'],
    ['  protocolVersion: string;', '  protocolVersion?: string;'],
  ];
}

/** JavaScript needs declarations beside it where comments name its types, or the compiler checks it. */
function needsDeclarations(copy: Copy): boolean {
  const { model } = copy;
  const namesType = [...namesWantedOf(copy)].some(([entry, names]) =>
    [...names].some((name) => isType(model.project, entry, name)),
  );
  return !model.typed && (namesType || compilerOptionsOf(model).checkJs === true);
}

/** The files of a copy, by path. */
export function modulesOf(copy: Copy): Map<string, string> {
  const { folder, extension, model } = copy;
  const { project, style } = model;
  const how = {
    format: moduleFormatOf(model),
    ending: importEnding(model, extension),
    style,
    isEarly: isOnEarlySdk(model),
  };
  const adjustments = adjustmentsFor(copy);
  const lineEnd = model.text.includes('\r\n') ? '\r\n' : '\n';
  const files = new Map<string, string>();
  const add = (name: string, text: string): void => {
    const adjusted = adjustments.reduce((result, [from, to]) => result.replace(from, to), text);
    files.set(posix.join(folder, name), `${BOUNDARY_HEADER}\n\n${adjusted}`.replaceAll('\n', lineEnd));
  };
  for (const [stem, text] of printTemplates(project, namesWantedOf(copy), how))
    add(stem + extension, restyle(text, model));
  if (!needsDeclarations(copy)) return files;
  const typed = printTemplates(project, namesWantedOf(copy), { ...how, format: 'typescript', ending: extension });
  for (const [stem, text] of typed) add(`${stem}.d${extension.replace('js', 'ts')}`, declarationsOf(text));
  return files;
}
