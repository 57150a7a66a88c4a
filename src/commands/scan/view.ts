import type { ServerProtocols } from '../../../transforms/kit/migration.js';
import type { Detection, Outdated } from '../../migrate/detect.js';
import { type Colors, columns, printable } from '../../report/plain-text.js';

export interface ScanResult extends Detection {
  /** What an opt-in migration could move. It does not count as outdated. */
  readonly optional: readonly Outdated[];
  readonly protocols: readonly ServerProtocols[];
}

export function scanView(
  { outdated, optional, protocols, unreadable }: ScanResult,
  folder: string,
  colors: Colors,
): string {
  const section = (heading: string, rows: readonly (readonly string[])[]): string[] =>
    rows.length > 0 ? [[colors.bold(heading), ...columns(rows).map((line) => `  ${printable(line)}`)].join('\n')] : [];
  const command = `sdkshift migrate${folder === '.' ? '' : ` ${/^[\w./-]+$/.test(folder) ? folder : JSON.stringify(folder)}`}`;
  const sections = [
    ...(outdated.length > 0
      ? section('Outdated', outdated.map(row))
      : [colors.green('No outdated MCP or A2A SDK found.')]),
    ...section(
      'Protocol spoken',
      protocols.map(({ manifest, speaks }) => [manifest, speaks]),
    ),
    ...section('Optional, with --only', optional.map(row)),
    ...section(
      'Could not be read',
      unreadable.map(({ manifest, reason }) => [manifest, reason]),
    ),
    ...(outdated.some(({ migration }) => migration) ? [`See what would change: ${command} --dry-run`] : []),
  ];
  return `${sections.join('\n\n')}\n`;
}

function row({ manifest, name, range, target, migration, certain }: Outdated): string[] {
  const remedy = migration ?? 'sdkshift has no migration for Python yet';
  return [manifest, name, `${range} → ${target}`, certain ? remedy : `${remedy} (no lockfile confirms the version)`];
}
