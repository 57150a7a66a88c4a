import { carriedIn } from '../../migrate/carried.js';
import { detect, detectProtocols, type Outdated, unreadableError } from '../../migrate/detect.js';
import { localOptions } from '../../migrate/select.js';
import { readTree } from '../../migrate/tree.js';
import { resolveFolder } from '../folder.js';
import { print, printJson, stdoutColors } from '../output.js';
import type { ScanFlags } from './command.js';
import { type ScanResult, scanView } from './view.js';

export async function scanFolder(folder: string, flags: ScanFlags): Promise<void> {
  const dir = resolveFolder(folder);
  const { only, ignorePaths } = await localOptions(dir);
  const tree = readTree(dir, ignorePaths);
  const detection = await detect(tree, { ignored: tree.ignored });

  const wanted = detection.outdated.filter(({ migration, optIn }) =>
    migration && only ? only.includes(migration) : !optIn,
  );
  const protocols = await detectProtocols(tree, { ignored: tree.ignored });
  const isAdopted = ({ manifest }: Outdated): boolean =>
    protocols.some((server) => server.manifest === manifest && server.current);
  const result: ScanResult = {
    outdated: wanted.filter((found) => !found.optIn || !isAdopted(found)),
    optional: detection.outdated.filter((found) => found.optIn && !wanted.includes(found) && !isAdopted(found)),
    upstream: carriedIn(tree).filter(({ migration, manifest, name, dev }) => {
      const isListed = wanted.some((found) => found.manifest === manifest && found.name === name);
      return !dev && !isListed && !tree.ignored(manifest) && (only?.includes(migration) ?? true);
    }),
    protocols,
    unreadable: detection.unreadable,
  };
  const [unreadable] = result.unreadable;
  // "Nothing is outdated" would be a guess.
  if (unreadable && result.outdated.length === 0) throw unreadableError(unreadable);

  if (flags.json) printJson(result);
  else print(scanView(result, folder, stdoutColors()));
  if (flags.check && result.outdated.length > 0) process.exitCode = 1;
}
