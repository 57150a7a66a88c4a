import type { Db } from 'pg-boss';
import { UserError } from '../../../user-error.js';

/** pg-boss versions and upgrades this one itself. Our own tables are in the schema `sdkshift`. */
export const bossSchema = 'sdkshift_queue';
export const queueName = 'jobs';

/** Step N makes version N. Released steps never change, and a new one must not break the release that still runs. */
const steps = [
  `CREATE TABLE sdkshift.clocks (name text PRIMARY KEY, at timestamptz NOT NULL);
   CREATE TABLE sdkshift.outcomes (repository_id bigint PRIMARY KEY, failed boolean NOT NULL, outcome text NOT NULL);`,
];

/** 0 for a database that we have never used. One that a later release has upgraded is refused. */
export async function installedVersion(db: Db): Promise<number> {
  const { rows: tables } = await db.executeSql("SELECT WHERE to_regclass('sdkshift.versions') IS NOT NULL");
  if (tables.length === 0) return 0;
  const { rows } = await db.executeSql('SELECT coalesce(max(version), 0) AS version FROM sdkshift.versions');
  const [{ version }] = rows;
  if (version > steps.length) {
    throw new UserError(
      `The database has version ${version} of our tables, and this release knows ${steps.length}. Upgrade sdkshift, or give it an empty database.`,
    );
  }
  return version;
}

/** The statements of one query are one transaction, and the lock makes other workers wait for it. */
export async function upgrade(db: Db): Promise<void> {
  const guarded = steps.map(
    (step, index) => `
      IF NOT EXISTS (SELECT FROM sdkshift.versions WHERE version = ${index + 1}) THEN
        ${step}
        INSERT INTO sdkshift.versions VALUES (${index + 1});
      END IF;`,
  );
  await db.executeSql(`
    SELECT pg_advisory_xact_lock(hashtext('sdkshift.versions'));
    CREATE SCHEMA IF NOT EXISTS sdkshift;
    CREATE TABLE IF NOT EXISTS sdkshift.versions (version integer PRIMARY KEY);
    DO $$ BEGIN ${guarded.join('')} END $$`);
}
