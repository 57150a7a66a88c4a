import { memoryPacer, type Pacer } from '../../github/pacer.js';
import { type Bot, createBot, type Log } from '../visit.js';
import { type LastOutcomes, memoryOutcomes } from './last-outcomes.js';
import { memoryQueue } from './memory.js';
import type { Queue } from './queue.js';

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
  if (databaseUrl) return (await import('./postgres/backend.js')).postgresBackend(databaseUrl, bot, log);
  const close = async (): Promise<void> => {};
  return { name: 'memory', bot, queue: memoryQueue(), pacer: memoryPacer(), outcomes: memoryOutcomes(), close };
}
