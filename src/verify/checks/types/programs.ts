import ts from 'typescript';
import type { ConfinedHost } from './host.js';

export interface ProgramInput {
  readonly roots: readonly string[];
  readonly options: ts.CompilerOptions;
}

/** By absolute path, in the place of what is on disk. */
export type Texts = ReadonlyMap<string, string>;

/** What keeps the compiler warm: a file is parsed again only when its text has changed, whichever job asks. */
const parsed = new Map<string, ts.SourceFile>();

export function compile(
  { roots, options }: ProgramInput,
  host: ConfinedHost,
  texts: Texts = new Map(),
  earlier?: ts.Program,
): ts.Program {
  const ownSettings = JSON.stringify([options.moduleDetection, options.module, options.jsx, options.strict]);
  const getSourceFile: ts.CompilerHost['getSourceFile'] = (path, how) => {
    const text = texts.get(path) ?? host.readFile(path);
    if (text === undefined) return undefined;
    const format = typeof how === 'object' ? `${how.languageVersion} ${how.impliedNodeFormat}` : how;
    const key = `${format} ${path.includes('/node_modules/') ? '' : ownSettings} ${path}`;
    const known = parsed.get(key);
    const file = known?.text === text ? known : ts.createSourceFile(path, text, how);
    parsed.set(key, file);
    return file;
  };
  return ts.createProgram(roots, options, { ...host, getSourceFile }, earlier);
}
