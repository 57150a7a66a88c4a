import { existsSync, readFileSync, rmSync } from 'node:fs';

/** The hosts refused since the last call, in this process and its children. */
export function takeRefusals(): string[] {
  const log = process.env.LOOPBACK_GUARD_LOG;
  if (!log || !existsSync(log)) return [];
  const hosts = readFileSync(log, 'utf8').trim().split('\n');
  rmSync(log);
  return [...new Set(hosts)];
}
