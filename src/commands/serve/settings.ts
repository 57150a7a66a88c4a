import { CronPattern } from 'croner';
import type { ServerOptions } from '../../bot/server/server.js';
import { readAppCredentials } from '../../github/credentials.js';
import { UserError } from '../../user-error.js';

export interface ServeSettings
  extends Pick<ServerOptions, 'credentials' | 'webhookSecret' | 'host' | 'port' | 'schedule'> {
  readonly logLevel: string;
  readonly databaseUrl: string | undefined;
}

const logLevels = ['debug', 'info', 'warn', 'error'];

export function readSettings(env: NodeJS.ProcessEnv): ServeSettings {
  const credentials = readAppCredentials(env);
  if (!credentials) throw new UserError("APP_ID and PRIVATE_KEY are not set. Both are on the app's settings page.");
  // Probot would fall back to a secret that everyone knows.
  if (!env.WEBHOOK_SECRET?.trim()) {
    throw new UserError("WEBHOOK_SECRET is not set. Use the webhook secret from the app's settings page.");
  }

  const port = Number(env.PORT || 3000);
  if (!Number.isInteger(port) || port < 0 || port > 65_535)
    throw new UserError('PORT must be a number from 0 to 65535.');
  const logLevel = env.LOG_LEVEL?.toLowerCase() || 'info';
  if (!logLevels.includes(logLevel)) throw new UserError(`LOG_LEVEL must be one of ${logLevels.join(', ')}.`);
  const schedule = env.SWEEP_CRON || '17 3 * * *';
  try {
    new CronPattern(schedule);
  } catch {
    throw new UserError('SWEEP_CRON is not a cron expression. For every six hours, use "0 */6 * * *".');
  }
  const host = env.HOST || '127.0.0.1';
  const databaseUrl = readDatabaseUrl(env);
  return { credentials, webhookSecret: env.WEBHOOK_SECRET, host, port, schedule, logLevel, databaseUrl };
}

export function readDatabaseUrl(env: NodeJS.ProcessEnv): string | undefined {
  const url = env.DATABASE_URL?.trim();
  // With a Unix socket the URL may name a user and no host, which `URL` does not take.
  if (url && !(/^postgres(ql)?:\/\//.test(url) && URL.canParse(url.replace('@/', '@socket/')))) {
    throw new UserError(
      'DATABASE_URL should look like postgres://user:password@host:5432/database. Percent-encode any / # ? in the password.',
    );
  }
  return url || undefined;
}
