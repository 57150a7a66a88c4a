import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

/** Each exported name, and whether it has a value at run time. */
export type Exports = ReadonlyMap<string, boolean>;

const HERE = fileURLToPath(import.meta.url);
const V1_FOLDER = join(HERE, '../../../node_modules/mcp-sdk-v1/dist/esm');
const OPTIONS: ts.CompilerOptions = { module: ts.ModuleKind.NodeNext, types: [], noLib: true };

function declarationFile(specifier: string): string {
  const found = ts.resolveModuleName(specifier, HERE, OPTIONS, ts.sys, undefined, undefined, ts.ModuleKind.ESNext);
  if (!found.resolvedModule) throw new Error(`${specifier} is not installed`);
  return found.resolvedModule.resolvedFileName;
}

function exportsOf(files: ReadonlyMap<string, string>): Map<string, Exports> {
  const program = ts.createProgram([...files.values()], OPTIONS);
  const checker = program.getTypeChecker();
  const isValue = (symbol: ts.Symbol): boolean =>
    Boolean(
      (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol).flags & ts.SymbolFlags.Value,
    );
  return new Map(
    [...files].map(([name, path]) => {
      const file = program.getSourceFile(path);
      const module = file && checker.getSymbolAtLocation(file);
      const symbols = module ? checker.getExportsOfModule(module) : [];
      return [name, new Map(symbols.map((symbol) => [symbol.name, isValue(symbol)]))];
    }),
  );
}

/** The installed v1 SDK, by module path without its extension. */
export function v1Exports(): Map<string, Exports> {
  const paths = readdirSync(V1_FOLDER, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.d.ts') && !/^(examples|spec\.types)/.test(path))
    .sort();
  return exportsOf(new Map(paths.map((path) => [path.replace('.d.ts', ''), join(V1_FOLDER, path)])));
}

/** The installed v2 packages, by their specifier under `@modelcontextprotocol/`. */
export function v2Exports(entries: readonly string[]): Map<string, Exports> {
  return exportsOf(new Map(entries.map((entry) => [entry, declarationFile(`@modelcontextprotocol/${entry}`)])));
}
