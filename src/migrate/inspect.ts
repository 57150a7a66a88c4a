import type { ServerProtocols } from '../../transforms/kit/migration.js';
import { type Declared, declaredIn } from './declared.js';
import { type Detection, detect, detectProtocols, isManifest } from './detect.js';
import { readTree } from './tree.js';

/** What a whole folder shows without running a migration. Plain data, so that a worker can send it. */
export interface Inspection {
  readonly detection: Detection;
  readonly declared: Declared;
  readonly manifests: ReadonlyMap<string, string>;
  readonly protocols: readonly ServerProtocols[];
}

export async function inspectFolder(dir: string): Promise<Inspection> {
  const tree = readTree(dir);
  return {
    detection: await detect(tree),
    declared: declaredIn(tree),
    manifests: new Map(tree.paths.filter(isManifest).map((path) => [path, tree.read(path) ?? ''])),
    protocols: await detectProtocols(tree),
  };
}
