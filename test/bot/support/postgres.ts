import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { onExit } from 'signal-exit';

const debian = '/usr/lib/postgresql';
const bin = [
  ...(existsSync(debian) ? readdirSync(debian).map((version) => join(debian, version, 'bin')) : []),
  ...(process.env.PATH ?? '').split(delimiter),
].find((dir) => ['initdb', 'postgres', 'psql'].every((name) => existsSync(join(dir, name))));

export const hasPostgres = bin !== undefined;

/** PostgreSQL refuses to run as root. */
function owner() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** A cluster of its own, on loopback, in a scratch folder. */
export async function startPostgres() {
  const dir = mkdtempSync(join(tmpdir(), 'test-postgres-'));
  const user = owner();
  if (user) chownSync(dir, user.uid, user.gid);
  const options = { ...user, cwd: dir, env: { LC_ALL: 'C' } };
  const run = (name, ...args) => promisify(execFile)(join(bin, name), args, options);
  await run('initdb', '-D', dir, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync');

  let server: ReturnType<typeof spawn>;
  let port: number;
  let databases = 0;
  const forget = onExit(() => void server?.kill('SIGQUIT'));

  function start() {
    const settings = ['listen_addresses=127.0.0.1', `port=${port}`, 'unix_socket_directories=', 'fsync=off'];
    const args = ['-D', dir, ...settings.flatMap((setting) => ['-c', setting])];
    server = spawn(join(bin, 'postgres'), args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    return new Promise((resolve, reject) => {
      let log = '';
      server.stderr.on('data', (chunk) => {
        log += chunk;
        if (log.includes('ready to accept connections')) resolve(undefined);
      });
      server.on('close', () => reject(new Error(log)));
    });
  }
  /** As in a crash: no checkpoint, and no word to the clients. */
  async function stop() {
    if (server.kill('SIGQUIT')) await once(server, 'close');
  }
  for (;;) {
    // Below the ports that the system hands out, so that nothing takes it during a restart.
    port = randomInt(15_000, 30_000);
    try {
      await start();
      break;
    } catch (error) {
      if (!/already in use/.test(error.message)) throw error;
    }
  }

  const url = (database, role = 'postgres') => `postgres://${role}@127.0.0.1:${port}/${database}`;
  const sql = async (at, text) => (await run('psql', at, '-XAt', '-v', 'ON_ERROR_STOP=1', '-c', text)).stdout.trim();
  return {
    start,
    stop,
    sql,
    url,
    /** The URL of a new, empty database. */
    async database() {
      const name = `test${++databases}`;
      await sql(url('postgres'), `CREATE DATABASE ${name}`);
      return url(name);
    },
    async remove() {
      await stop();
      forget();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;
