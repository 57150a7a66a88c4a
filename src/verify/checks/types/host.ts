import { realpathSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import ts from 'typescript';

export type ConfinedHost = Omit<ts.CompilerHost, 'getSourceFile'> & Pick<ts.ParseConfigHost, 'readDirectory'>;

/**
 * A host that sees the scratch copy and TypeScript's own libraries, and nothing else. `extends`, `paths`, imports and
 * links can all name other files, and what an error quotes from one ends up in a pull request.
 */
export function confinedHost(root: string): ConfinedHost {
  const libraries = dirname(realpathSync(ts.getDefaultLibFilePath({})));
  const isWithin = (path: string): boolean => [root, libraries].some((dir) => (path + sep).startsWith(dir + sep));
  const isVisible = (path: string): boolean => {
    try {
      return isWithin(resolve(path)) && isWithin(realpathSync.native(path));
    } catch {
      return false;
    }
  };
  const readFile = (path: string): string | undefined => (isVisible(path) ? ts.sys.readFile(path) : undefined);

  return {
    readFile,
    fileExists: (path) => ts.sys.fileExists(path) && isVisible(path),
    directoryExists: (path) => ts.sys.directoryExists(path) && isVisible(path),
    getDirectories: (path) => (isVisible(path) ? ts.sys.getDirectories(path) : []),
    realpath: (path) => (isVisible(path) ? (ts.sys.realpath?.(path) ?? path) : path),
    readDirectory(dir, extensions, excludes, includes: readonly string[] = [], depth?: number) {
      const inside = includes.filter((glob) => isWithin(resolve(dir, glob)) && !/node_modules.*\*/.test(glob));
      return inside.length > 0 ? ts.sys.readDirectory(dir, extensions, excludes, inside, depth).filter(isVisible) : [];
    },
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors,
    getDefaultLibLocation: () => libraries,
    getDefaultLibFileName: (options) => resolve(libraries, ts.getDefaultLibFileName(options)),
    getCurrentDirectory: () => root,
    getCanonicalFileName: (path) => path,
    getNewLine: () => '\n',
    useCaseSensitiveFileNames: () => true,
    writeFile() {},
  };
}
