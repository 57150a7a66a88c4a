import type { CompileError } from '../../verify/checks/types/job.js';
import { type Bench, benchFor } from './bench.js';
import type { Change } from './changes.js';
import type { RepairJob, RepairResult } from './job.js';
import { type Candidate, candidatesFor, distinct } from './proposals.js';
import { pathOf, type State, type Trial, tryChanges } from './trial.js';

/** No trial is begun after this long. What has been kept by then stands. */
const BUDGET_MS = 150_000;

/** For each error that is still to be mended, the candidates that have failed. */
type Open = Map<CompileError, Set<string>>;

/** Offers each error to the repairs until nothing improves. A change stays if its error goes and none appears. */
export function runRepairJob(job: RepairJob): RepairResult {
  const deadline = performance.now() + BUDGET_MS;
  const bench = benchFor(job);
  const keyOf = ({ file, start, code }: CompileError): string => `${start} ${code} ${file}`;
  const wanted = new Set(job.wanted.map(keyOf));
  let state: State = { version: bench.version(new Map()), errors: job.errors };
  let open: Open = new Map(job.errors.filter((error) => wanted.has(keyOf(error))).map((error) => [error, new Set()]));
  const made: { path: string; isCast?: boolean }[] = [];

  while (performance.now() < deadline) {
    const batch = nextBatch(open, state, bench);
    if (batch.length === 0) break;
    const { kept, trial } = sift(batch, (candidates) =>
      performance.now() < deadline ? tryChanges(changesOf(candidates), state, bench) : undefined,
    );
    for (const { error, id } of batch) open.get(error)?.add(id);
    if (!trial) continue;
    made.push(...changesOf(kept).map((change) => ({ path: pathOf(change), isCast: change.isCast })));
    open = new Map(
      [...open].flatMap(([error, failed]): [CompileError, Set<string>][] => {
        const survivor = trial.survivors.get(error);
        return survivor ? [[survivor, failed]] : [];
      }),
    );
    state = trial;
  }

  const files = [...state.version.texts].map(([path, text]) => {
    const own = made.filter((change) => change.path === path);
    const casts = own.filter(({ isCast }) => isCast).length;
    return { path: bench.folder.local(path), text, casts, others: own.length - casts };
  });
  return { files, errors: state.errors };
}

const changesOf = (candidates: readonly Candidate[]): Change[] =>
  distinct(candidates.flatMap(({ changes }) => changes)) ?? [];

/** One candidate for each error, as one compile judges them all. Casts wait, since another edit may make them needless. */
function nextBatch(open: Open, { version }: State, { folder }: Bench): Candidate[] {
  const next = [...open].flatMap(
    ([error, failed]) =>
      candidatesFor(error, folder.absolute(error.file), version).find(({ id }) => !failed.has(id)) ?? [],
  );
  const lowest = Math.min(...new Set(next.map(({ tier }) => tier)));
  const taken = new Map<Change['node'], Change>();
  return next.filter(({ tier, changes }) => {
    if (tier > lowest || !distinct([...changes, ...changes.flatMap(({ node }) => taken.get(node) ?? [])])) return false;
    for (const change of changes) taken.set(change.node, change);
    return true;
  });
}

/** The candidates that work together, and their trial. Where it is not plain which one is at fault, halves are tried. */
function sift(
  batch: readonly Candidate[],
  attempt: (candidates: readonly Candidate[]) => Trial | undefined,
): { kept: readonly Candidate[]; trial?: Trial } {
  let best: ReturnType<typeof sift> = { kept: [] };
  const add = (candidates: readonly Candidate[]): void => {
    if (candidates.length === 0) return;
    const all = [...best.kept, ...candidates];
    const trial = attempt(all);
    if (trial?.fresh.length === 0 && !all.some(({ error }) => trial.survivors.has(error))) {
      best = { kept: all, trial };
      return;
    }
    const sound = candidates.filter(
      ({ error, changes }) => !trial?.survivors.has(error) && !changes.some((change) => trial?.blames(change)),
    );
    const half = Math.ceil(candidates.length / 2);
    if (sound.length < candidates.length) add(sound);
    else if (candidates.length > 1) for (const part of [candidates.slice(0, half), candidates.slice(half)]) add(part);
  };
  add(batch);
  return best;
}
