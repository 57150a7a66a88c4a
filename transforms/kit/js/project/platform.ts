import type { PlatformTest } from '../../wire.js';
import { moduleGraphOf } from './module-graph.js';

/** A Worker or a framework's route starts no server that could be asked. */
export const RUN_BY_A_PLATFORM = /\bexport default \{\s*(async )?fetch\(|\bexport (async function|const) POST\b/;

export const isRunByPlatform: PlatformTest = ({ tree, packages }, file, programs) => {
  const importers = [...moduleGraphOf(tree, packages).withImporters([file])];
  return (
    importers.some((path) => RUN_BY_A_PLATFORM.test(tree.read(path) ?? '')) &&
    !importers.some((path) => programs.includes(path))
  );
};
