import type { MigrateOptions } from '../../src/migrate/options.js';
import type { Finding, Migration } from '../../transforms/kit/migration.js';

export const options: MigrateOptions = {
  lockfile: false,
  verify: false,
  ignorePaths: [],
  ignoreRules: [],
  settings: { a2aLegacyCompat: true },
};

/**
 * Moves from the package `from` to the package `to`. It renames the import in every script and puts a line above it,
 * and reports each line that holds `HAZARD <from>`, in a manifest too.
 */
export function demoMigration(from: string, to: string, fields: Partial<Migration> = {}): Migration {
  const id = `${from}-to-${to}`;
  const rule = (name: string, security = false) => ({
    id: `${id}/${name}`,
    title: name,
    why: '',
    before: '',
    after: '',
    security,
  });
  return {
    id,
    title: `${from} to ${to}`,
    ecosystem: 'npm',
    detects: { name: from, versions: '<2' },
    target: to,
    load: async () => ({
      rules: [rule('import'), rule('hazard', true)],
      async migrate({ tree, packages }) {
        const files = new Map<string, string>();
        const findings: Finding[] = [];
        for (const file of tree.paths) {
          const before = tree.read(file) ?? '';
          const text =
            file.endsWith('.js') && !tree.locked(file)
              ? before.replace(`import '${from}';`, `// moved\nimport '${to}';`)
              : before;
          if (text !== before) files.set(file, text);
          for (const [index, line] of text.split('\n').entries()) {
            if (line.includes(`HAZARD ${from}`))
              findings.push({ rule: `${id}/hazard`, severity: 'check', file, line: index + 1, message: 'Look.' });
          }
        }
        const users = packages.filter((pkg) => pkg.dependencies.some(({ name, version }) => name === from && version));
        const dependencies = users.flatMap(({ manifest }) => [
          { manifest, section: 'dependencies', name: from },
          ...[to, `${to}-types`].map((name) => ({ manifest, section: 'dependencies', name, range: '^1.0.0' })),
        ]);
        return { files, dependencies, findings, rewrites: new Map([[`${id}/import`, files.size]]) };
      },
    }),
    ...fields,
  };
}

export const packageJson = (dependencies: Record<string, string>, rest: object = {}) =>
  `${JSON.stringify({ dependencies, ...rest }, null, 2)}\n`;
