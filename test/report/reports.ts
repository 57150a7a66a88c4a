import type { FollowUp, MigrationReport, Report } from '../../src/report/report.js';

export const migration: MigrationReport = {
  id: 'demo',
  title: 'the demo SDK to v2',
  changedFiles: ['package.json', 'src/a.ts'],
  dependencies: [
    { manifest: 'package.json', name: '@demo/server', to: '^2.0.0' },
    { manifest: 'package.json', name: '@demo/sdk', from: '^1.0.0 || ^0.9.0' },
  ],
  rewrites: [{ rule: 'demo/imports', title: 'Imports move to the `server` package', count: 3 }],
  notes: [],
};

export function followUp(fields: Partial<FollowUp> = {}): FollowUp {
  const defaults = { rule: 'demo/timeout', severity: 'check', file: 'src/a.ts', line: 4, security: false } as const;
  return { ...defaults, message: 'Pass `timeout` in seconds.', fingerprint: 'f1', ...fields };
}

export function report(fields: Partial<Report> = {}): Report {
  return {
    migrations: [migration],
    followUps: [],
    verification: [
      { check: 'lockfile', status: 'passed', detail: 'package-lock.json was refreshed' },
      { check: 'types', status: 'passed', detail: 'No new error' },
      { check: 'wire', status: 'skipped', detail: 'No server entry was found', notApplicable: true },
    ],
    ...fields,
  };
}
