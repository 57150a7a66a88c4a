import { LRUCache } from 'lru-cache';
import { type Bot, createBot, type Log } from '../../bot/bot.js';
import { type LastOutcomes, memoryOutcomes } from '../../bot/last-outcomes.js';
import { memoryQueue } from '../../bot/queue/memory.js';
import type { Queue } from '../../bot/queue/queue.js';
import { memoryPacer, type Pacer } from '../../github/pacer.js';

/** All that differs between one machine and several. */
export interface Backend {
  readonly name: 'memory' | 'postgres';
  readonly bot: Bot;
  readonly queue: Queue;
  readonly pacer: Pacer;
  readonly outcomes: LastOutcomes;
  close(): Promise<void>;
}

export async function openBackend(databaseUrl: string | undefined, log: Log): Promise<Backend> {
  const bot = createBot();
  if (!databaseUrl) {
    const close = async (): Promise<void> => {};
    return { name: 'memory', bot, queue: memoryQueue(), pacer: memoryPacer(), outcomes: memoryOutcomes(), close };
  }
  const { openDatabase, postgresOutcomes, postgresPacer, postgresQueue } = await import(
    '../../bot/queue/postgres/index.js'
  );
  const database = await openDatabase(databaseUrl, log);
  return {
    name: 'postgres',
    // Only one worker hears that an organisation's config was created, so the others must keep asking.
    bot: { ...bot, missingConfigs: new LRUCache({ max: 1000, ttl: 500 }) },
    queue: postgresQueue(database, log),
    pacer: postgresPacer(database),
    outcomes: postgresOutcomes(database),
    close: database.close,
  };
}
