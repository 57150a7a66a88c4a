import { isBinary } from '../../binary.js';
import { withoutBom } from '../../json.js';
import { parseLockfile } from '../lockfiles.js';
import { CannotInstall } from './cannot-install.js';
import { withOldEntries } from './lockfile-entries.js';
import type { Manager } from './managers.js';
import { binaryFormatOf } from './managers.js';
import { type OperatorSettings, PUBLIC_REGISTRIES, PUBLIC_REGISTRY } from './operator-settings.js';
import { NAME as STAND_IN } from './stand-ins/stand-in.js';

/** A download address: the registry, then `name/-/name-1.0.0.tgz` or `@scope/name/-/…`. */
const TARBALL = /(https?:\/\/[^\s"']*?\/)((?:@[\w.-]+(?:\/|%2[fF]))?[\w.-]+\/-\/)(?:@[\w.-]+\/)?([^\s"'/]+?\.tgz)/g;

/** pnpm 11 and later put a document about pnpm itself in front, which earlier releases cannot read. */
function splitPreamble(text: string, manager: Manager): [preamble: string, body: string] {
  const plain = withoutBom(text).replaceAll('\r\n', '\n');
  const end = manager.family === 'pnpm' ? plain.lastIndexOf('\n---\n') : -1;
  return end === -1 ? ['', plain] : [plain.slice(0, end + 5), plain.slice(end + 5)];
}

/** The lockfile as the manager gets it: what the public registry held is fetched from the operator's. */
export function lockfileForManager(text: string, manager: Manager, operator: OperatorSettings): string {
  return splitPreamble(text, manager)[1].replace(PUBLIC_REGISTRIES, () => operator.registry);
}

/** The manager's output in the manner of the old file, so that the diff holds only what had to change. */
export function restoredLockfile(old: string, fresh: string, manager: Manager, operator: OperatorSettings): string {
  const binary = isBinary(manager.lockfile);
  const [preamble, before] = binary ? ['', old] : splitPreamble(old, manager);
  const format = (text: string): string | number | undefined =>
    binary ? binaryFormatOf(text) : /(?:lockfileVersion"?: ['"]?|^__metadata:\s+version: )(\d+)/m.exec(text)?.[1];
  if (format(before) && format(before) !== format(fresh)) {
    throw new CannotInstall(`its format would change from ${format(before)} to ${format(fresh)}`);
  }

  // A member that we cannot see, in a submodule or a vendored folder, would be dropped without a word.
  const kept = parseLockfile(manager.lockfile, fresh)?.members() ?? [];
  const lost = parseLockfile(manager.lockfile, before)
    ?.members()
    .find((dir) => !/^\.?$/.test(dir) && !kept.includes(dir));
  if (lost)
    throw new CannotInstall(`it would lose the workspace member \`${lost}\`, whose manifest is not among the files`);

  const text = binary ? fresh : withOldEntries(before, withOldAddresses(before, fresh, manager, operator), manager);
  const leaked = operator.routes.allowed.find(
    ({ host, href }) => href !== PUBLIC_REGISTRY && text.includes(host) && !before.includes(host),
  );
  if (leaked) throw new CannotInstall('it would hold the address of the registry that sdkshift uses');
  if (binary) return text;
  if (text.includes(STAND_IN)) throw new CannotInstall('the entry of a git or URL dependency could not be kept');
  return (
    (old.startsWith('\uFEFF') ? '\uFEFF' : '') +
    (preamble + text).replaceAll('\n', old.includes('\r\n') ? '\r\n' : '\n')
  );
}

function withOldAddresses(before: string, fresh: string, manager: Manager, operator: OperatorSettings): string {
  const old = [...before.matchAll(TARBALL)];
  const known = new Map(old.map(([url, , name, file]) => [`${name}${file}`, url]));
  const registries = old.map(([, registry]) => registry ?? '');
  const usual =
    registries.find((registry) => registry.match(PUBLIC_REGISTRIES) || registry === operator.registry) ??
    (manager.family === 'yarn' ? 'https://registry.yarnpkg.com/' : PUBLIC_REGISTRY);
  const text = fresh.replace(TARBALL, (url, registry: string, name: string, file: string) => {
    const isScopedRegistry = registry !== operator.registry && registries.includes(registry);
    return known.get(name + file) ?? (isScopedRegistry ? url : usual + name + file);
  });
  // Bun leaves the address empty for the public registry.
  return manager.family === 'bun'
    ? text.replace(/", "(https:\/\/registry\.npmjs\.org\/[^"]+)"/g, (all, url: string) =>
        before.includes(url) ? all : '", ""',
      )
    : text;
}
