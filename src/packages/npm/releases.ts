import semver from 'semver';
import { messageOf } from '../../user-error.js';
import { objectAt, stringsAt } from '../json.js';
import { PUBLIC_REGISTRY, readOperatorSettings, withSlash } from './install/operator-settings.js';
import { viewReleases } from './install/run-manager.js';

export interface Release {
  readonly version: string;
  /** Whether to move to it: it is not deprecated, nor beyond the tag `latest`. */
  readonly offered: boolean;
  readonly dependencies: Readonly<Record<string, string>>;
  readonly peers: Readonly<Record<string, string>>;
}

/** Oldest first, without prereleases. Text says why they are not known. */
export type Releases = readonly Release[] | string;

const PACKAGE_NAME = /^(@[\w][\w.-]*\/)?\w[\w.-]*$/;

/** Asks the operator's registry. `publishedTo` is the one that the package's own manifest names. */
export async function releasesOf(name: string, publishedTo?: string): Promise<Releases> {
  if (!PACKAGE_NAME.test(name)) return 'that is no name of a package';
  const { registry, scopes } = readOperatorSettings();
  const asked = scopes[name.replace(/\/.*/, '')] ?? registry;
  // Anyone may publish there under the name of a private package.
  if (asked === PUBLIC_REGISTRY && publishedTo && withSlash(publishedTo) !== asked) {
    return "it is published to a registry that is not in sdkshift's npm settings";
  }
  try {
    const answer = await viewReleases(name);
    if ('json' in answer) return parseReleases(answer.json);
    return /\bE?404\b/.test(answer.rejected)
      ? "the registry in sdkshift's npm settings does not have it"
      : answer.rejected;
  } catch (error) {
    return messageOf(error).replace(/\.$/, '');
  }
}

function parseReleases(json: string): Release[] {
  const entries: unknown[] = [JSON.parse(json || '[]')].flat();
  const releases = entries.flatMap((entry) => {
    const { version } = stringsAt(entry);
    if (!version || !/^\d+\.\d+\.\d+$/.test(version)) return [];
    const latest = semver.valid(stringsAt(entry, 'dist-tags').latest) ?? version;
    return {
      version,
      offered: !objectAt(entry).deprecated && semver.lte(version, latest),
      dependencies: { ...stringsAt(entry, 'dependencies'), ...stringsAt(entry, 'optionalDependencies') },
      peers: stringsAt(entry, 'peerDependencies'),
    };
  });
  return releases.sort((a, b) => semver.compare(a.version, b.version));
}
