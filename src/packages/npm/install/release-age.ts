import { readNpmrc } from './operator-settings.js';

// pnpm and Yarn get a repository's release age with its other harmless settings. These two need more.

const DAY_MS = 86_400_000;

/** The line for `.npmrc` that holds an npm to `min-release-age` if it is too old to know that setting. */
export function dateLimitOf(npmrc: string, knowsReleaseAge: boolean): string {
  const { before, 'min-release-age': days } = readNpmrc(npmrc);
  const byAge = knowsReleaseAge || !(Number(days) > 0) ? Number.NaN : Date.now() - Number(days) * DAY_MS;
  const date = new Date(before ? String(before) : byAge);
  return Number.isNaN(date.getTime()) ? '' : `\nbefore=${date.toISOString()}\n`;
}

/** A `bunfig.toml` with only the release age of this one, whose other settings can name code. */
export function harmlessBunfig(text: string): string {
  const plain = text.replace(/#.*/g, '');
  const seconds = /\bminimumReleaseAge["']?\s*=\s*(\d[\d_]*)/.exec(plain)?.[1];
  const list = /\bminimumReleaseAgeExcludes["']?\s*=\s*\[([^\]]*)/.exec(plain)?.[1] ?? '';
  const excludes = JSON.stringify(list.match(/[\w@/.*-]+/g) ?? []);
  return seconds ? `[install]\nminimumReleaseAge = ${seconds}\nminimumReleaseAgeExcludes = ${excludes}\n` : '';
}
