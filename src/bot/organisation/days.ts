// Days are written as 2027-03-31 and counted in UTC, so they compare as text.

const dayMs = 24 * 60 * 60_000;

export const dayOf = (time: number | string): string => new Date(time).toISOString().slice(0, 10);

export const today = (): string => dayOf(Date.now());

export const addDays = (day: string, days: number): string => dayOf(Date.parse(day) + days * dayMs);

export const daysBetween = (from: string, to: string): number => (Date.parse(to) - Date.parse(from)) / dayMs;

export const mondayOf = (day: string): string => addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
