import * as z from 'zod';
import type { Command } from '../pull-request/commands.js';
import { addDays, today } from './days.js';

/** Reads `/sdkshift snooze DATE`. A reason may follow the date. */
export function snoozeRequest(comment: string): Omit<Command, 'comment'> {
  const until = z.iso.date().safeParse(/snooze\s+(?:until\s+)?`?([\d-]+)/i.exec(comment)?.[1]).data;
  if (until && until > today()) return { request: 'snooze', until };
  const cause = until ? `${until} is not in the future.` : 'A snooze needs a day, as year-month-day.';
  return { fault: `${cause} Write, for example, \`/sdkshift snooze ${addDays(today(), 14)}\`.` };
}
