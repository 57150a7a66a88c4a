// In the place of the rules. All else is the real bot.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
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

export function stubBot() {
  const recheck = async ({ baseDir, headDir }) => {
    const [{ report }, open] = [prepare(baseDir), followUpsIn(headDir)];
    const gone = report.followUps.filter(({ rule }) => !open.some((each) => each.rule === rule));
    return { report, open, fixed: new Set(gone.map(({ fingerprint }) => fingerprint)) };
  };
  return createBot(async (dir) => prepare(dir), { recheck, review: undefined });
}
