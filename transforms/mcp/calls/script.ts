import type { CallScript, RunningProgram } from '../../kit/wire.js';
import type { Listed } from '../wire/listing.js';
import { httpSession, type Requester, stdioSession } from '../wire/session.js';
import { callsBySubject } from './calls.js';
import { type Course, FIRST_CLIENT, visit } from './visit.js';

/** A client that only the migrated server serves. It must get what the usual client got from the old one. */
export interface NewClient {
  /** "a 2026 client". */
  readonly name: string;
  connect(program: RunningProgram, listed: Listed): Promise<Requester | undefined>;
}

export function scriptFor(listed: Listed, newClient?: NewClient): CallScript {
  const course: Course = { listed, bySubject: callsBySubject(listed), steps: new Map(), served: new Map() };
  const openSession = listed.path === undefined ? stdioSession : httpSession;
  return async (program, side) => {
    const exchanges = await visit(course, {
      program,
      side,
      connect: async () => (await openSession(program))?.request,
    });
    if (!exchanges) return undefined;
    if (newClient && side === 'after') {
      await program.restart();
      const connect = (): Promise<Requester | undefined> => newClient.connect(program, listed);
      // That such a client is not served at all is for the wire check to say.
      exchanges.push(...((await visit(course, { program, side, connect, client: newClient.name })) ?? []));
    }
    const called = new Set(course.steps.get(FIRST_CLIENT)?.map(({ call }) => call.subject));
    const missed = new Set(course.bySubject.flat().map(({ subject }) => subject)).size - called.size;
    return {
      exchanges,
      gap: missed > 0 ? `${missed} of its tools, prompts and resources could not be called in time` : undefined,
    };
  };
}
