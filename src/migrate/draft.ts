import type { Finding, Tree } from '../../transforms/kit/migration.js';
import type { FileChange } from '../report/report.js';
import { UserError } from '../user-error.js';
import { lineMap } from './line-map.js';
import { type FolderTree, overlay } from './tree.js';

/** A folder with the changes made so far, held in memory, and the findings on its lines as they now stand. */
export interface Draft {
  readonly original: FolderTree;
  readonly tree: Tree;
  readonly changes: ReadonlyMap<string, FileChange>;
  readonly findings: readonly Finding[];
}

export function emptyDraft(original: FolderTree): Draft {
  return { original, tree: original, changes: new Map(), findings: [] };
}

/** Adds findings whose lines are those of the draft. */
export function withFindings(draft: Draft, findings: readonly Finding[]): Draft {
  return { ...draft, findings: [...draft.findings, ...findings] };
}

interface Origin {
  /** For texts whose lines a plain diff cannot follow. */
  readonly lineMap?: typeof lineMap;
  /** Whether the repository's own build wrote them, so that they may replace generated files. */
  readonly built?: boolean;
}

/** Lays new texts over the draft, and moves its findings along with their lines. */
export function withFiles(draft: Draft, files: ReadonlyMap<string, string>, origin: Origin = {}): Draft {
  const { original } = draft;
  const changes = new Map(draft.changes);
  let { findings } = draft;
  for (const [path, after] of files) {
    const current = draft.tree.read(path);
    if (after === current || original.ignored(path)) continue;
    const locked = original.locked(path);
    if (locked && !origin.built) throw new UserError(`${path} has to change, but it is ${locked}. ${cureFor(locked)}`);

    changes.set(path, { path, before: changes.has(path) ? changes.get(path)?.before : current, after });
    if (findings.some(({ file }) => file === path)) {
      const moved = (origin.lineMap ?? lineMap)(current ?? '', after);
      findings = findings.map((finding) =>
        finding.file === path ? { ...finding, line: moved(finding.line) } : finding,
      );
    }
  }
  const texts = new Map([...changes].map(([path, { after }]) => [path, after]));
  return { original, tree: overlay(original, texts), changes, findings };
}

/** The paths whose text differs between two drafts. */
export function changedBetween(earlier: Draft, later: Draft): string[] {
  return [...later.changes.values()]
    .filter((change) => change !== earlier.changes.get(change.path))
    .map(({ path }) => path)
    .sort();
}

function cureFor(locked: string): string {
  return locked === 'not UTF-8'
    ? 'Save it as UTF-8 and run again.'
    : 'List it under ignorePaths in .github/sdkshift.yml and run again.';
}
