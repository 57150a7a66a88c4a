import ts from 'typescript';
import { groupBy } from '../../group-by.js';
import { errorsIn } from '../../verify/checks/types/checker.js';
import { descendants, isSpecifier } from '../../verify/checks/types/imports.js';
import type { CompileError } from '../../verify/checks/types/job.js';
import { compile, type Texts } from '../../verify/checks/types/programs.js';
import { type Folder, folderOf, type Unit, unitsOf } from '../../verify/checks/types/units.js';
import type { RepairJob } from './job.js';
import { namesIn } from './names.js';
import type { Scene } from './repair.js';

/** The project with some texts laid over it. Its programs are made when first needed. */
export interface Version {
  readonly texts: Texts;
  /** The program in which a file is judged. */
  programOf(path: string): ts.Program | undefined;
  sceneOf(path: string): Scene | undefined;
  errorsIn(paths: readonly string[]): CompileError[];
}

/** Paths are absolute, but those in errors. */
export interface Bench {
  readonly folder: Folder;
  version(texts: Texts): Version;
  /** These files and all judged files that import them, however indirectly. */
  withImporters(paths: readonly string[]): string[];
}

export function benchFor(job: RepairJob): Bench {
  const folder = folderOf(job);
  const editable = new Set(job.editable.map(folder.absolute));
  const unitOf = new Map<string, Unit>();
  const latest = new Map<Unit, ts.Program>();
  const imports: { from: string; to: string }[] = [];
  /** By unit, a file that imports each module of a changed dependency. */
  const importerOf = new Map<Unit, Map<string, string>>();

  for (const unit of unitsOf(job, folder)) {
    const judged = [...unit.reported].flatMap(([path, standing]) => (standing === 'aside' ? [] : path));
    if (judged.length === 0) continue;
    const program = unit.program ?? compile(unit, folder.host);
    // Nodes get their parents when a checker is made.
    const checker = program.getTypeChecker();
    const modules = new Map<string, string>();
    for (const path of judged) unitOf.set(path, unit);
    for (const file of program.getSourceFiles().filter(({ fileName }) => !fileName.includes('/node_modules/'))) {
      for (const specifier of specifiersOf(file)) {
        const { text } = specifier;
        const to = checker.getSymbolAtLocation(specifier)?.valueDeclaration?.getSourceFile().fileName;
        if (to) imports.push({ from: file.fileName, to });
        if (job.libraries.some((name) => `${text}/`.startsWith(`${name}/`))) modules.set(text, file.fileName);
      }
    }
    latest.set(unit, program);
    importerOf.set(unit, modules);
  }
  const importers = new Map(groupBy(imports, ({ to }) => to).map((group) => [group[0].to, group]));

  function sceneIn(program: ts.Program, unit: Unit): Scene {
    const checker = program.getTypeChecker();
    const modules = [...(importerOf.get(unit) ?? [])].flatMap(([module, path]): [string, ts.Symbol][] => {
      const file = program.getSourceFile(path);
      const specifier = file && specifiersOf(file).find(({ text }) => text === module);
      const symbol = specifier && checker.getSymbolAtLocation(specifier);
      return symbol ? [[module, symbol]] : [];
    });
    const names = namesIn(checker, new Map(modules), job.libraries);
    return { checker, names, isEditable: (node) => editable.has(node.getSourceFile().fileName) };
  }

  function version(texts: Texts): Version {
    const [programs, scenes] = [new Map<Unit, ts.Program>(), new Map<Unit, Scene>()];
    const programFor = (unit: Unit): ts.Program => {
      const program = programs.get(unit) ?? compile(unit, folder.host, texts, latest.get(unit));
      programs.set(unit, program);
      latest.set(unit, program);
      return program;
    };
    const inUnitOf = <T>(path: string, use: (unit: Unit) => T): T | undefined => {
      const unit = unitOf.get(path);
      return unit && use(unit);
    };
    return {
      texts,
      programOf: (path) => inUnitOf(path, programFor),
      sceneOf: (path) =>
        inUnitOf(path, (unit) => {
          if (!scenes.has(unit)) scenes.set(unit, sceneIn(programFor(unit), unit));
          return scenes.get(unit);
        }),
      errorsIn: (paths) =>
        paths.flatMap(
          (path) =>
            inUnitOf(path, (unit) => {
              const file = programFor(unit).getSourceFile(path);
              return file && errorsIn(file, programFor(unit), unit, folder);
            }) ?? [],
        ),
    };
  }

  function withImporters(paths: readonly string[]): string[] {
    // The set grows as importers are found.
    const all = new Set(paths);
    for (const path of all) for (const { from } of importers.get(path) ?? []) all.add(from);
    return [...all].filter((path) => unitOf.has(path));
  }
  return { folder, version, withImporters };
}

const specifiersOf = (file: ts.SourceFile): ts.StringLiteralLike[] =>
  descendants(file).filter(ts.isStringLiteralLike).filter(isSpecifier);
