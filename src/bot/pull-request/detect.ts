import { migrations } from '../../../transforms/index.js';
import { type Listing, readBlob } from '../../github/files.js';
import { type Declared, declaredIn } from '../../migrate/declared.js';
import { type Detection, detect, isManifest, type Outdated } from '../../migrate/detect.js';
import type { Inspection } from '../../migrate/inspect.js';
import { inspectIsolated } from '../../migrate/isolated.js';
import { isInstalled, isVendored } from '../../migrate/tree/vendored.js';
import { treeOf } from '../../migrate/tree.js';
import { isBinary } from '../../packages/binary.js';
import { isLockOrWorkspaceFile } from '../../packages/manifests.js';
import { bearsOnConfig } from '../organisation/config.js';
import type { Visit } from '../visit.js';
import { withCheckout } from './checkout.js';
import { codeOwnersPaths } from './code-owners.js';
import { digest } from './marker.js';

/** What the manifests and lockfiles on the default branch say. */
export interface DetectedSdks extends Detection, Declared {
  /** The text of each manifest that names an SDK that we know, old or new. */
  readonly sdkManifests: ReadonlyMap<string, string>;
}

/** Past this many, one clone is cheaper than a call for each. */
const maxManifestsByApi = 30;
/** More would hold up the process that answers webhooks. */
const maxBytesByApi = 8 * 2 ** 20;

/** The new packages share a scope or vendor with the old. */
const sdkPrefixes = migrations.map(({ detects }) => detects.name.replace(/\/.*/, '/'));

/** The files that a listing has to hold. */
export function isListed(path: string): boolean {
  return isManifest(path) || isLockfile(path) || bearsOnConfig(path) || codeOwnersPaths.includes(path);
}

function isLockfile(path: string): boolean {
  if (isManifest(path) || isBinary(path) || isInstalled(path) || isVendored(path)) return false;
  return isLockOrWorkspaceFile(path, 'npm') || isLockOrWorkspaceFile(path, 'composer');
}

/** Asks the API, and clones only where that cannot tell. It reads no file twice. */
export async function detectSdks(visit: Visit, listing: Listing): Promise<DetectedSdks> {
  const { bot, repository } = visit;
  const manifests = listing.files.filter(({ path }) => isManifest(path));
  const lockfiles = listing.files.filter(({ path }) => isLockfile(path));
  const key = listing.truncated ? listing.sha : digest([manifests, lockfiles]);
  const kept = bot.detections.get(repository.id);
  if (kept?.key === key) return kept.detected;

  const bytes = [...manifests, ...lockfiles].reduce((sum, { size }) => sum + size, 0);
  const isSmall = Math.max(manifests.length, lockfiles.length) <= maxManifestsByApi && bytes <= maxBytesByApi;
  const read = async (): Promise<Omit<Inspection, 'protocols'>> => {
    if (isSmall && !listing.truncated) return inspectByApi(visit, manifests, lockfiles);
    const inspection = await inspectDefaultBranch(visit);
    bot.protocols.set(repository.id, { tree: listing.sha, servers: inspection.protocols });
    return inspection;
  };
  const { detection, declared, manifests: texts } = await read();
  const detected = {
    ...detection,
    ...declared,
    outdated: detection.outdated.map((entry) => withoutGuess(entry, declared)),
    sdkManifests: new Map([...texts].filter(([, text]) => sdkPrefixes.some((prefix) => text.includes(prefix)))),
  };
  bot.detections.set(repository.id, { key, detected });
  return detected;
}

export function inspectDefaultBranch(visit: Visit): Promise<Inspection> {
  const { repository, signal } = visit;
  return withCheckout(visit, `refs/heads/${repository.defaultBranch}`, (dir) => inspectIsolated(dir, { signal }));
}

async function inspectByApi(
  { repository }: Visit,
  manifestFiles: Listing['files'],
  lockfiles: Listing['files'],
): Promise<Omit<Inspection, 'protocols'>> {
  const manifests = new Map<string, string>();
  for (const { path, sha } of manifestFiles) manifests.set(path, await readBlob(repository, sha));
  const texts = new Map(manifests);
  const usesCatalogs = [...manifests.values()].some((text) => text.includes('catalog:'));
  for (const { path, sha } of lockfiles.filter(({ path }) => usesCatalogs || !path.endsWith('.yarnrc.yml'))) {
    texts.set(path, await readBlob(repository, sha, { once: true }));
  }
  const tree = treeOf(texts);
  return { detection: await detect(tree), declared: declaredIn(tree), manifests };
}

/** The lowest version that a range allows tells which SDK the code is written for, and not what is installed. */
function withoutGuess(entry: Outdated, { packages }: Declared): Outdated {
  const { manifest, name, range, version } = entry;
  const dependencies = packages.find((member) => member.manifest === manifest)?.dependencies;
  const isKnown =
    range.replace(/^[=v\s]+/, '') === version ||
    dependencies?.some((each) => each.name === name && each.locked === version);
  return isKnown ? entry : { ...entry, version: undefined };
}
