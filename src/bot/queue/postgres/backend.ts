import { LRUCache } from 'lru-cache';
import type { Bot, Log } from '../../visit.js';
import type { Backend } from '../backend.js';
import { openDatabase } from './database.js';
import { postgresOutcomes } from './outcomes.js';
import { postgresPacer } from './pacer.js';
import { postgresQueue } from './queue.js';

export async function postgresBackend(databaseUrl: string, bot: Bot, log: Log): Promise<Backend> {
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
