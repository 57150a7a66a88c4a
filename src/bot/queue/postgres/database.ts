import { PgBoss } from 'pg-boss';
import { messageOf, UserError } from '../../../user-error.js';
import type { Log } from '../../visit.js';
import { DatabaseDown } from './down.js';
import { bossSchema, installedVersion, queueName, upgrade } from './schema.js';

export interface Database {
  readonly boss: PgBoss;
  /** Runs work on the database. Any failure becomes a `DatabaseDown`, and an outage is logged once. */
  use<T>(work: () => Promise<T>): Promise<T>;
  query<Row>(sql: string, values?: unknown[]): Promise<Row[]>;
  close(): Promise<void>;
}

const oldestPostgres = 13;

/** A network that drops packets must end in an error, and connecting must do so within a webhook's ten seconds. */
const pool = { max: 8, connectionTimeoutMillis: 5000, query_timeout: 20_000, keepAlive: true };

function createBoss(connectionString: string): PgBoss {
  return new PgBoss({
    ...pool,
    connectionString,
    application_name: 'sdkshift',
    schema: bossSchema,
    schedule: false,
    superviseIntervalSeconds: 5,
    monitorIntervalSeconds: 5,
  });
}

/** Connects, and creates or upgrades our tables. Any number of workers may do so at once. */
export async function openDatabase(url: string, log: Log): Promise<Database> {
  await inspectDatabase(url);
  const boss = createBoss(url);
  let isDown = false;
  // Its maintenance fails throughout an outage, which `use` reports.
  boss.on('error', (error) => log[isDown ? 'debug' : 'warn']({ reason: reasonOf(error) }, 'Queue upkeep failed'));
  const close = (): Promise<void> => boss.stop({ graceful: false });
  try {
    await boss.start();
    await upgrade(boss.getDb());
    await boss.createQueue(queueName, { policy: 'stately' });
  } catch (error) {
    await close();
    throw asUserError(error);
  }

  async function use<T>(work: () => Promise<T>): Promise<T> {
    try {
      const result = await work();
      if (isDown) log.info({}, 'The database is back');
      isDown = false;
      return result;
    } catch (error) {
      if (!isDown) log.error({ reason: reasonOf(error) }, 'The database does not answer');
      isDown = true;
      throw new DatabaseDown(reasonOf(error));
    }
  }
  return {
    boss,
    use,
    close,
    query: async (sql, values) => (await use(() => boss.getDb().executeSql(sql, values))).rows,
  };
}

/** Changes nothing. Throws where `serve` could not use the database, and otherwise describes it. */
export async function inspectDatabase(url: string): Promise<string> {
  const db = createBoss(url).getDb();
  // pg-boss opens its pool only as part of installing itself, and leaves these two out of the pool's type.
  if (!('open' in db && typeof db.open === 'function' && 'close' in db && typeof db.close === 'function')) {
    throw new Error('pg-boss has no pool of its own');
  }
  try {
    await db.open();
    const { rows } = await db.executeSql(`
      SELECT current_setting('server_version_num')::int / 10000 AS major, pg_is_in_recovery() AS standby,
        has_database_privilege(current_database(), 'CREATE') AS creates`);
    const [{ major, standby, creates }] = rows;
    if (major < oldestPostgres)
      throw new UserError(`The database is PostgreSQL ${major}. Use ${oldestPostgres} or later.`);
    if (standby) throw new UserError('The database is a read-only standby. Point DATABASE_URL at the primary.');
    if (!creates) {
      throw new UserError(
        "DATABASE_URL's role may not create schemas. Make it the owner of the database, or GRANT CREATE ON DATABASE to it.",
      );
    }
    const version = await installedVersion(db);
    return `PostgreSQL ${major}, ${version ? `with version ${version} of our tables` : 'where `serve` will create its tables'}`;
  } catch (error) {
    throw asUserError(error);
  } finally {
    await db.close();
  }
}

function asUserError(error: unknown): UserError {
  if (error instanceof UserError) return error;
  return new UserError(
    `Cannot use the database (${reasonOf(error)}). Check DATABASE_URL, and that PostgreSQL is running.`,
  );
}

/** A host name with several addresses fails with one error for each, and no message of its own. */
function reasonOf(error: unknown): string {
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}
