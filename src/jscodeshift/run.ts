import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { deserialize, serialize } from 'node:v8';
import { groupBy } from '../group-by.js';
import { ensurePrivateFolder, isRunning, scratchPathFor, sweepAfter } from '../sandbox/scratch.js';
import { messageOf, UserError } from '../user-error.js';
import type { Analysis } from './analyse.js';

/** A file that jscodeshift handed over. */
export interface Visit {
  readonly root: string;
  readonly path: string;
  readonly skipped?: string;
}

const POLL_MS = 50;
/** Workers are all started before any gets a file, but one may take a moment to read its clock. */
const START_MS = 1000;

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

/**
 * What the workers of one jscodeshift run have in common. It lies in a folder that lasts as long as their parent,
 * because a slow worker may arrive when all the others have left.
 */
export class Run {
  private readonly dir: string;
  /** Exists while this worker takes part. */
  private readonly own: string;
  private readonly signature: string;
  private readonly analyses = new Map<string, Promise<Analysis>>();

  constructor(
    id: string,
    inBand: boolean,
    /** Called for each project, in the worker that leaves last. */
    private readonly onEnd: (analysis: Analysis, visits: readonly Visit[]) => void,
  ) {
    const runner = inBand ? process.pid : process.ppid;
    this.dir = folderOfThisRun(scratchPathFor(runner, inBand ? randomUUID() : id));
    this.own = join(this.dir, `worker-${process.pid}`);
    this.signature = join(this.dir, `pid-${process.pid}`);
    for (const file of [this.own, this.signature]) fs.writeFileSync(file, String(process.pid));
    fs.appendFileSync(join(this.dir, 'visits'), '');
    if (this.isFirst('sweep')) sweepAfter(runner);

    if (inBand) process.once('exit', () => this.leave());
    // An empty list of files dismisses a worker. That is its last moment to report.
    else process.on('message', ({ files }: { files?: unknown[] }) => files?.length === 0 && this.leave());
  }

  /** True for one call among all the workers. */
  isFirst(key: string): boolean {
    try {
      // A link comes into being whole, with the process id in it.
      fs.linkSync(this.signature, this.fileFor('first', key));
      return true;
    } catch (error) {
      if (fs.existsSync(this.fileFor('first', key))) return false;
      throw error;
    }
  }

  /** One worker analyses a project and the others wait, so none reads files that another has begun to write. */
  analysisOf(root: string, analyse: () => Promise<Analysis>): Promise<Analysis> {
    const analysis = this.analyses.get(root) ?? this.analyseOrWait(root, analyse);
    this.analyses.set(root, analysis);
    return analysis;
  }

  record(visit: Visit): void {
    fs.appendFileSync(join(this.dir, 'visits'), `${JSON.stringify(visit)}\n`);
  }

  leave(): void {
    if (!fs.existsSync(this.own)) return;
    fs.rmSync(this.own);
    if (workersIn(this.dir).some(isRunning)) return;

    const lines = fs.readFileSync(join(this.dir, 'visits'), 'utf8').split('\n');
    fs.writeFileSync(join(this.dir, 'ended'), '');
    // Of two that leave together, one reports. One that came late has visited more, and puts the report right.
    if (!this.isFirst(`end after ${lines.length}`)) return;
    const visits: Visit[] = lines.slice(0, -1).map((line) => JSON.parse(line));
    for (const ofRoot of groupBy(visits, ({ root }) => root)) this.onEnd(this.stored(ofRoot[0].root), ofRoot);
  }

  private async analyseOrWait(root: string, analyse: () => Promise<Analysis>): Promise<Analysis> {
    const file = this.fileFor('analysis', root);
    if (this.isFirst(root)) {
      fs.writeFileSync(`${file}.new`, serialize(await analyse().catch(messageOf)));
      fs.renameSync(`${file}.new`, file);
    }
    const analyst = Number(fs.readFileSync(this.fileFor('first', root), 'utf8'));
    while (isRunning(analyst) && !fs.existsSync(file)) await setTimeout(POLL_MS);
    if (fs.existsSync(file)) return this.stored(root);
    throw new UserError(`The worker that was analysing ${root} died. No file there was changed: run again.`);
  }

  /** A failure is stored as its message. */
  private stored(root: string): Analysis {
    const analysis: Analysis | string = deserialize(fs.readFileSync(this.fileFor('analysis', root)));
    if (typeof analysis === 'string') throw new UserError(analysis);
    return analysis;
  }

  private fileFor(kind: string, key: string): string {
    return join(this.dir, `${kind}-${digest(key)}`);
  }
}

/** Passes over the folders of earlier runs: one program may start several, and process ids come round again. */
function folderOfThisRun(stem: string): string {
  const changedAt = (path: string): number => fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  const started = performance.timeOrigin;
  for (let count = 1; ; count++) {
    const dir = ensurePrivateFolder(`${stem}-${count}`);
    const crashed = workersIn(dir).filter((pid) => !isRunning(pid));
    const endings = ['ended', ...crashed.map((pid) => `worker-${pid}`)];
    const wasOver = endings.some((name) => changedAt(join(dir, name)) < started);
    if (!wasOver && changedAt(dir) > started - START_MS) return dir;
  }
}

/** The process ids of those that have joined and not left. */
function workersIn(dir: string): number[] {
  return fs.readdirSync(dir).flatMap((name) => /^worker-(\d+)$/.exec(name)?.slice(1).map(Number) ?? []);
}
