/** Whether peers on protocol 0.3 are served and called, and whether callers on 1.0 are served. */
export const protocols = { keepOld: true, serveNew: true };

/** Where this code has always served and looked for an agent's card. */
export const CARD_PATH = '.well-known/agent-card.json';

/** Put your own logger here. */
const logger = console;

/** Logs a failure that no caller can be told of. */
export function report(what: string, error: unknown): void {
  logger.error(`${what}:`, error);
}
