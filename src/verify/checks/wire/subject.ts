import type { Sandbox } from '../../../sandbox/bubblewrap.js';
import type { ProjectContext, Side } from '../../check.js';
import { launchOf } from './launch.js';
import { observe, type ProbeResult } from './observe.js';
import type { Clues } from './placeholders/next-start.js';
import { keyOf } from './placeholders/search.js';
import { wantsOf } from './placeholders/wants.js';
import { isTypeScript, type Server } from './servers.js';
import type { Start } from './start-command.js';

/** Starts and questions a server on the side that is installed. */
type Ask = (start: Start) => Promise<ProbeResult>;

/** One server, and the means to start it on either side. */
export interface Subject {
  readonly server: Server;
  clues(): Clues;
  /** What the migrated code has answered, by start. */
  readonly answers: Map<string, ProbeResult>;
  askIn(root: string, side: Side): Ask;
}

export function subjectOf({ before, options }: ProjectContext, sandbox: Sandbox, server: Server): Subject {
  const { env = {}, command } = options.verify || {};
  const answers = new Map<string, ProbeResult>();
  let clues: Clues | undefined;
  return {
    server,
    answers,
    clues() {
      clues ??= { wants: wantsOf(before, server.member), configured: Object.keys(env), hasCommand: Boolean(command) };
      return clues;
    },
    askIn: (root, side) => async (start) => {
      const launch = launchOf(root, start, env, server.typed || isTypeScript(start.file));
      const result = await observe(sandbox, launch, server.probe, side);
      if (side === 'after') answers.set(keyOf(start), result);
      return result;
    },
  };
}
