import { SDK_FAMILIES } from '../../../transforms/command-line.js';
import type { ServerProtocols } from '../../../transforms/kit/migration.js';
import type { Carried } from '../../migrate/carried.js';
import type { Detection, Outdated } from '../../migrate/detect.js';
import { type Colors, columns, indented, paragraphs, printable } from '../../report/plain-text.js';

export interface ScanResult extends Detection {
  /** What an opt-in migration could move. It does not count as outdated. */
  readonly optional: readonly Outdated[];
  /** Dependencies for which the lockfile installs an old SDK. Nothing here can be rewritten for them. */
  readonly upstream: readonly Carried[];
  readonly protocols: readonly ServerProtocols[];
}

export function scanView(result: ScanResult, folder: string, colors: Colors): string {
  const { outdated, optional } = result;
  const section = (heading: string, rows: readonly (readonly string[])[]): string[] =>
    indented(colors.bold(heading), columns(rows).map(printable));
  const spoken = result.protocols.map(({ manifest, speaks }) => [manifest, speaks]);
  const carriers = result.upstream.map(({ manifest, name, version = '', migration }) => [
    manifest,
    name,
    version,
    migration,
  ]);
  const allClear = carriers.length > 0 ? [] : [colors.green(`No outdated ${SDK_FAMILIES} SDK found.`)];
  const unread = result.unreadable.map(({ manifest, reason }) => [manifest, reason]);
  const command = `sdkshift migrate${folder === '.' ? '' : ` ${/^[\w./-]+$/.test(folder) ? folder : JSON.stringify(folder)}`}`;
  return paragraphs([
    outdated.length > 0 ? section('Outdated', outdated.map(row)) : allClear,
    section('An old SDK arrives through', carriers),
    section('Protocol spoken', spoken),
    section('Optional, with --only', optional.map(row)),
    section('Could not be read', unread),
    outdated.some(({ migration }) => migration) ? [`See what would change: ${command} --dry-run`] : [],
  ]);
}

function row({ manifest, name, range, target, migration, certain, carrier }: Outdated): string[] {
  if (carrier) {
    const way = carrier.release ? `its ${carrier.release} is on ${target}` : `no release of it on ${target} is known`;
    return [manifest, name, range, `${migration} (it brings the old SDK; ${way})`];
  }
  const remedy = migration ?? 'sdkshift has no migration for Python yet';
  return [manifest, name, `${range} → ${target}`, certain ? remedy : `${remedy} (no lockfile confirms the version)`];
}
