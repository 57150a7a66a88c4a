// Refuses every connection past loopback but the package registry's, here and in Node and git children.
// Plain JavaScript, so that `node --import ./test/guard/preload.mjs` needs no loader.
import childProcess from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { allowedHosts, isAllowed } from './hosts.mjs';

const PRELOAD = `--import=${import.meta.url}`;
const NODE_PROGRAMS = /^(node|tsx|npm|npx|pnpm|yarn|corepack|sdkshift)$|\.[cm]?js$/;

if (!process.env.LOOPBACK_GUARD_LOG) await startRoot();
const { LOOPBACK_GUARD_LOG, LOOPBACK_GUARD_PROXY, npm_config_registry } = process.env;
const registry = process.env.LOOPBACK_GUARD_REGISTRY ?? npm_config_registry;
Object.assign(process.env, nodeEnvironment(process.env));
guardSockets();
guardChildren();

/** The first guarded process owns the log, and the proxy that refuses for git. A thread, so that sync spawns work. */
async function startRoot() {
  const log = join(tmpdir(), `loopback-guard-${process.pid}-${Date.now()}.log`);
  const proxy = new Worker(new URL('./refusing-proxy.mjs', import.meta.url), {
    workerData: log,
    execArgv: [],
    env: {},
  });
  const [port] = await once(proxy, 'message');
  proxy.unref();
  process.on('exit', () => rmSync(log, { force: true }));
  process.env.LOOPBACK_GUARD_LOG = log;
  process.env.LOOPBACK_GUARD_PROXY = `http://127.0.0.1:${port}`;
}

function guardSockets() {
  const connect = Socket.prototype.connect;
  Socket.prototype.connect = function (...args) {
    const [first, second] = Array.isArray(args[0]) ? args[0] : args;
    const host = typeof first === 'object' ? !first.path && first.host : typeof second === 'string' && second;
    if (!host || isAllowed(host, registry)) return connect.apply(this, args);

    appendFileSync(LOOPBACK_GUARD_LOG, `${host}\n`);
    this.connecting = true;
    process.nextTick(() => this.destroy(new Error(`The loopback guard refused a connection to ${host}`)));
    return this;
  };
}

/** The product gives its children a bare environment, so inheriting the guard is not enough. */
function guardChildren() {
  const { spawn } = childProcess.ChildProcess.prototype;
  childProcess.ChildProcess.prototype.spawn = function (options) {
    const env = Object.fromEntries(options.envPairs.map((pair) => pair.split(/=(.*)/s, 2)));
    const envPairs = Object.entries(guarded(options.file, env)).map((entry) => entry.join('='));
    return spawn.call(this, { ...options, envPairs });
  };
  for (const name of ['spawnSync', 'execFileSync']) {
    const run = childProcess[name];
    childProcess[name] = (file, ...rest) => {
      const [args, options] = Array.isArray(rest[0]) ? rest : [[], rest[1] ?? rest[0]];
      return run(file, args, { ...options, env: guarded(file, options?.env ?? process.env) });
    };
  }
  syncBuiltinESMExports();
}

function guarded(file, env) {
  if (basename(file) === 'git') return { ...env, ...gitEnvironment() };
  return NODE_PROGRAMS.test(basename(file)) ? { ...env, ...nodeEnvironment(env) } : env;
}

function nodeEnvironment({ NODE_OPTIONS = '' }) {
  return {
    NODE_OPTIONS: NODE_OPTIONS.includes(PRELOAD) ? NODE_OPTIONS : `${NODE_OPTIONS} ${PRELOAD}`.trim(),
    LOOPBACK_GUARD_LOG,
    LOOPBACK_GUARD_PROXY,
    ...(registry && { LOOPBACK_GUARD_REGISTRY: registry }),
  };
}

function gitEnvironment() {
  const refuse = `refuse() { echo "$1" >> '${LOOPBACK_GUARD_LOG}'; exit 1; }; refuse`;
  const direct = allowedHosts(registry).join(',');
  return {
    http_proxy: LOOPBACK_GUARD_PROXY,
    https_proxy: LOOPBACK_GUARD_PROXY,
    HTTPS_PROXY: LOOPBACK_GUARD_PROXY,
    no_proxy: direct,
    NO_PROXY: direct,
    GIT_SSH_COMMAND: refuse,
    GIT_SSH_VARIANT: 'simple',
    GIT_PROXY_COMMAND: 'false',
  };
}
