import { Script } from 'node:vm';

const LIMIT_MS = 2000;
const script = new Script('work()');

/** For work on a server's own schemas, whose patterns may take for ever. Undefined when it fails or is stopped. */
export function inTime<T>(work: () => T): T | undefined {
  try {
    return script.runInNewContext({ work }, { timeout: LIMIT_MS });
  } catch {
    return undefined;
  }
}
