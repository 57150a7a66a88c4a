import ts from 'typescript';
import { groupBy } from '../../group-by.js';
import type { CompileError } from '../../verify/checks/types/job.js';
import type { Bench, Version } from './bench.js';
import type { Change, Edit } from './changes.js';
import { edited, moved } from './edits.js';
import { identifiersOf, importEdits } from './imports.js';
import { emitsTheSame } from './same-output.js';

export interface State {
  readonly version: Version;
  readonly errors: readonly CompileError[];
}

export interface Trial extends State {
  /** Each error of the state before that is still there, and what it is now. */
  readonly survivors: ReadonlyMap<CompileError, CompileError>;
  readonly fresh: readonly CompileError[];
  /** Whether a fresh error lies in the node that a change was made to. */
  blames(change: Change): boolean;
}

export const pathOf = ({ node }: Change): string => node.getSourceFile().fileName;

/** Makes changes and checks all that they can affect. Undefined where they would change the emitted JavaScript. */
export function tryChanges(changes: readonly Change[], state: State, bench: Bench): Trial | undefined {
  const { absolute, local } = bench.folder;
  const texts = new Map(state.version.texts);
  const editsIn = new Map<string, Edit[]>();
  for (const group of groupBy(changes, pathOf)) {
    const file = group[0].node.getSourceFile();
    const edits = editsOf(file, group);
    const text = edited(file.text, edits);
    if (!emitsTheSame(file, text, state.version.programOf(file.fileName)?.getCompilerOptions() ?? {})) return undefined;
    texts.set(file.fileName, text);
    editsIn.set(local(file.fileName), edits);
  }

  const version = bench.version(texts);
  const affected = new Set(bench.withImporters(changes.map(pathOf)));
  const found = version.errorsIn([...affected]);
  const unmatched = new Map(
    groupBy(found, ({ file }) => file).map((group): [string, CompileError[]] => [group[0].file, [...group]]),
  );
  const survivors = new Map<CompileError, CompileError>();
  for (const error of state.errors) {
    if (!affected.has(absolute(error.file))) {
      survivors.set(error, error);
      continue;
    }
    const [from, to] = moved(error.start, editsIn.get(error.file) ?? []);
    const inFile = unmatched.get(error.file) ?? [];
    const index = inFile.findIndex(({ code, start }) => code === error.code && start >= from && start <= to);
    for (const same of index === -1 ? [] : inFile.splice(index, 1)) survivors.set(error, same);
  }
  const fresh = [...unmatched.values()].flat();
  const blames = (change: Change): boolean => {
    const path = local(pathOf(change));
    const edits = editsIn.get(path) ?? [];
    const [[from], [, to]] = [moved(change.node.getStart(), edits), moved(change.node.end, edits)];
    return fresh.some(({ file, start }) => file === path && start >= from && start <= to + 1);
  };
  return { version, errors: [...survivors.values(), ...fresh], survivors, fresh, blames };
}

function editsOf(file: ts.SourceFile, changes: readonly Change[]): Edit[] {
  const edits = changes.flatMap((change) => change.edits);
  const dropped = changes.flatMap((change) => change.dropped ?? []);
  const rest =
    dropped.length > 0 ? ts.createSourceFile(file.fileName, edited(file.text, edits), file.languageVersion) : undefined;
  const names = rest ? identifiersOf(rest).map(({ text }) => text) : [];
  const unused = dropped.filter((name) => names.indexOf(name) === names.lastIndexOf(name));
  return [
    ...edits,
    ...importEdits(
      file,
      changes.flatMap(({ imports }) => imports),
      unused,
    ),
  ];
}
