// In the place of the rules. All else is the real bot.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { createBot } from '../../../src/bot/visit.js';
import { migrated } from '../support/world.js';

export const migrate = (code: string): string => code.replaceAll('oldMcp', 'newMcp');

const read = (dir, path) => readFileSync(join(dir, path), 'utf8');

function followUpsIn(dir) {
  return ['blocker', 'check'].flatMap((severity) => {
    const line =
      read(dir, 'app.js')
        .split('\n')
        .findIndex((text) => text.includes(severity.toUpperCase())) + 1;
    const followUp = { rule: `mcp-v2/${severity}`, severity, file: 'app.js', line, message: 'Mend it.' };
    return line ? [{ ...followUp, fingerprint: severity, security: false }] : [];
  });
}

function prepare(dir) {
  const after = { 'app.js': migrate(read(dir, 'app.js')), 'package.json': migrated['package.json'] };
  const changes = Object.entries(after).map(([path, after]) => ({ path, before: read(dir, path), after }));
  const migration = {
    id: 'mcp-v2',
    title: 'to v2',
    changedFiles: Object.keys(after),
    dependencies: [],
    rewrites: [],
    notes: [],
  };
  return { changes, report: { migrations: [migration], followUps: followUpsIn(dir), verification: [] } };
}

async function recheck({ baseDir, headDir }) {
  const [{ report }, open] = [prepare(baseDir), followUpsIn(headDir)];
  const gone = report.followUps.filter(({ rule }) => !open.some((each) => each.rule === rule));
  const fixed = new Set(gone.map(({ fingerprint }) => fingerprint));
  return { report: { ...report, followUps: [...open, ...gone] }, open, fixed, notices: [] };
}

const bot = createBot(async (dir) => prepare(dir), { recheck, review: undefined });

/** A bot that remembers nothing, as in a new process. A Map stands in for each cache, which takes long to set up. */
export function stubBot(): typeof bot {
  const caches = Object.entries(bot).filter(([, value]) => value instanceof LRUCache);
  return { ...bot, ...Object.fromEntries(caches.map(([name]) => [name, new Map()])) };
}
