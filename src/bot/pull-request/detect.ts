import { migrations } from '../../../transforms/index.js';
import { type Listing, readBlob } from '../../github/files.js';
import { type Detection, detect, isManifest } from '../../migrate/detect.js';
import type { Inspection } from '../../migrate/inspect.js';
import { inspectIsolated } from '../../migrate/isolated.js';
import { treeOf } from '../../migrate/tree.js';
import { bearsOnConfig } from '../organisation/config.js';
import type { Visit } from '../visit.js';
import { withCheckout } from './checkout.js';
import { digest } from './marker.js';

/** What the manifests on the default branch say. */
export interface DetectedSdks extends Detection {
  /** The text of each manifest that names an SDK that we know, old or new. */
  readonly sdkManifests: ReadonlyMap<string, string>;
}

/** Past this many, one clone is cheaper than a call for each. */
const maxManifestsByApi = 30;

/** The new packages share a scope or vendor with the old. */
const sdkPrefixes = migrations.map(({ detects }) => detects.name.replace(/\/.*/, '/'));

export function isManifestOrConfig(path: string): boolean {
  return isManifest(path) || bearsOnConfig(path);
}

/** Asks the API, and clones only where that cannot tell. It reads no manifest twice. */
export async function detectSdks(visit: Visit, listing: Listing): Promise<DetectedSdks> {
  const { bot, repository } = visit;
  const manifests = listing.files.filter(({ path }) => isManifest(path));
  const manifestsKey = digest(manifests);
  const kept = bot.detections.get(repository.id);
  if (kept && (kept.key === listing.sha || (kept.key === manifestsKey && !listing.truncated))) return kept.detected;

  const remember = (key: string, detected: DetectedSdks): DetectedSdks => {
    bot.detections.set(repository.id, { key, detected });
    return detected;
  };
  if (!listing.truncated && manifests.length <= maxManifestsByApi) {
    const texts = new Map<string, string>();
    for (const { path, sha } of manifests) texts.set(path, await readBlob(repository, sha));
    const detection = await detect(treeOf(texts));
    if (detection.outdated.every(({ certain }) => certain))
      return remember(manifestsKey, withSdkManifests(detection, texts));
  }
  const inspection = await inspectDefaultBranch(visit);
  bot.protocols.set(repository.id, { tree: listing.sha, servers: inspection.protocols });
  const found = withSdkManifests(inspection.detection, inspection.manifests);
  // A lockfile matters only where a manifest names an SDK. Elsewhere, most pushes need no new clone.
  const restsOnManifests = !listing.truncated && found.sdkManifests.size + found.outdated.length === 0;
  return remember(restsOnManifests ? manifestsKey : listing.sha, found);
}

export function inspectDefaultBranch(visit: Visit): Promise<Inspection> {
  const { repository, signal } = visit;
  return withCheckout(visit, `refs/heads/${repository.defaultBranch}`, (dir) => inspectIsolated(dir, { signal }));
}

function withSdkManifests(detection: Detection, texts: ReadonlyMap<string, string>): DetectedSdks {
  const naming = [...texts].filter(([, text]) => sdkPrefixes.some((prefix) => text.includes(prefix)));
  return { ...detection, sdkManifests: new Map(naming) };
}
