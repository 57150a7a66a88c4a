import { Cron } from 'croner';

/** The hours in which new pull requests may open. */
export interface Schedule {
  isOpen(now: Date): boolean;
  nextOpening(now: Date): Date | undefined;
}

/** Reads five fields of cron and an optional time zone. Text says what is wrong with them. */
export function parseSchedule(text: string): Schedule | string {
  const [minute, ...rest] = text.trim().split(/\s+/);
  const [timezone = 'UTC', ...extra] = rest.slice(4);
  const shape = "must be five fields of cron and optionally a time zone, such as '* 9-16 * * mon-fri Europe/Berlin'";
  if (rest.length < 4 || extra.length > 0) return shape;
  if (minute !== '*') return 'must start with *, as it names whole hours in which pull requests may open';
  try {
    const cron = new Cron(['*', '*', ...rest.slice(0, 4)].join(' '), { timezone });
    if (!cron.nextRun()) return 'names no time that will ever come';
    const nextOpening = (now: Date): Date | undefined => cron.nextRun(now) ?? undefined;
    return { nextOpening, isOpen: (now) => Number(nextOpening(new Date(Number(now) - 1000))) <= Number(now) };
  } catch {
    return shape;
  }
}
