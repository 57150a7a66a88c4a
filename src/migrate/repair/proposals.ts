import type ts from 'typescript';
import { isTestFile } from '../../../transforms/kit/migration.js';
import type { CompileError } from '../../verify/checks/types/job.js';
import { isMisfit } from '../../verify/checks/types/new-errors.js';
import { nodeAt } from '../../verify/checks/types/node-at.js';
import type { Version } from './bench.js';
import type { Change } from './changes.js';
import type { Proposal } from './repair.js';
import { repairs } from './repairs/index.js';
import { misfitsAt } from './trace.js';

export interface Candidate {
  readonly error: CompileError;
  readonly changes: readonly Change[];
  readonly tier: number;
  /** The same for the same proposal once other edits have moved the code. */
  readonly id: string;
}

/** What the repairs propose for one error, the least intrusive first. */
export function candidatesFor(error: CompileError, path: string, version: Version): Candidate[] {
  const [file, scene] = [version.programOf(path)?.getSourceFile(path), version.sceneOf(path)];
  if (!file || !scene) return [];
  const node = nodeAt(file, error.start, error.length);
  const misfits = isMisfit(error.code) ? misfitsAt(node, scene) : [];
  const fault = { ...scene, node, misfits, code: error.code, inTest: isTestFile(error.file) };

  const candidateOf = (proposal: Proposal, tier: number): Candidate | [] => {
    const isWhole = proposal.length > 0 && proposal.every((change) => change && scene.isEditable(change.node));
    const changes = isWhole ? distinct(proposal.flatMap((change) => change ?? [])) : undefined;
    if (!changes) return [];
    const id = changes.map((change) => `${change.node.getText().slice(0, 40)} ${textOf(change)}`).join();
    return { error, changes, id, tier };
  };
  // Beside a cast, the changes that need none do not count.
  const size = ({ changes }: Candidate): number => changes.filter(({ isCast }) => isCast).length || changes.length;
  return repairs.flatMap((ofTier, tier) =>
    ofTier
      .flatMap((repair) => repair(fault))
      .flatMap((proposal) => candidateOf(proposal, tier))
      .sort((a, b) => size(a) - size(b)),
  );
}

const textOf = ({ edits }: Change): string => edits.map(({ text }) => text).join();

/** Each change once. Undefined where two would make different things of one node. */
export function distinct(changes: readonly Change[]): Change[] | undefined {
  const byNode = new Map<ts.Node, Change>();
  for (const change of changes) {
    const other = byNode.get(change.node);
    if (other && textOf(other) !== textOf(change)) return undefined;
    byNode.set(change.node, change);
  }
  return [...byNode.values()];
}
