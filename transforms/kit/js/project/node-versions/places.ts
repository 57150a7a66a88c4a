import { type NodeLine, VERSION } from './releases.js';

/** Where a file names one Node version. */
export interface Place {
  readonly offset: number;
  readonly version: string;
  /** Why it cannot be raised for its owner, and what they should do. */
  readonly obstacle?: string;
}

type Finder = (text: string, line: NodeLine) => Place[];

/** The start of a line, which may be the first of a file with a BOM. */
const START = '^[\\uFEFF \\t]*';
const IN_CI = 'sdkshift does not edit CI or Compose files: raise it.';
const OFFICIAL_IMAGE = /^(?:(?:docker\.io\/)?(?:library\/)?|public\.ecr\.aws\/docker\/library\/)$/;

/** By kind of file. In each pattern, the first group holds the version. */
const FINDERS: readonly (readonly [file: RegExp, find: Finder])[] = [
  [/(^|\/)\.(nvmrc|node-version)$/, (text) => placesOf(text, `${START}(?:v|lts/)?(${VERSION})\\b`)],
  [/(^|\/)\.tool-versions$/, (text) => placesOf(text, `${START}node(?:js)?[ \\t]+(${VERSION})\\b`)],
  [/(^|\/|\.)(Docker|Container)file(\.(?!md$)[\w-]+)?$/i, inDockerfile],
  [/^\.github\/.*\.ya?ml$/, (text) => [...inSetupSteps(text), ...inImageKeys(text)]],
  [/(^|\/)(\.gitlab-ci|\.circleci\/config|(docker-)?compose)\.ya?ml$/, inImageKeys],
];

export function finderFor(path: string): Finder | undefined {
  return FINDERS.find(([file]) => file.test(path))?.[1];
}

function placesOf(text: string, pattern: string): Place[] {
  return [...text.matchAll(new RegExp(pattern, 'dgim'))].map((match) => ({
    offset: match.indices?.[1]?.[0] ?? 0,
    version: match[1] ?? '',
  }));
}

/** A key's value, or each item of its list. */
function inSetupSteps(text: string): Place[] {
  const key = /^[ \t-]*node(?:[-_]versions?)?:[ \t]*((?:[^#\n$]*)(?:\r?\n[ \t]*-[ \t]*['"]?\d[^\n]*)*)/dgim;
  return [...text.matchAll(key)].flatMap((match) =>
    placesOf(
      (match[1] ?? '').replace(/#.*/g, (comment) => ' '.repeat(comment.length)),
      `(?<![\\w.>=])v?(${VERSION})\\b`,
    ).map(({ offset, version }) => ({ offset: offset + (match.indices?.[1]?.[0] ?? 0), version, obstacle: IN_CI })),
  );
}

function inImageKeys(text: string): Place[] {
  const pattern = `^[ \\t-]*(?:image|container):[ \\t]*['"]?(?:cimg/)?node:(${VERSION})\\b`;
  return placesOf(text, pattern).map((place) => ({ ...place, obstacle: IN_CI }));
}

/** The version stands in `FROM`, or in the default of an `ARG` that `FROM` names. */
function inDockerfile(text: string, line: NodeLine): Place[] {
  const from = `${START}FROM\\s+(?:--\\S+\\s+)*(?<registry>\\S+/)?node:(?:\\$\\{?(?<name>\\w+)\\}?|(?:\\$\\{\\w+:-)?(?<version>${VERSION})\\b\\}?)(?<rest>\\S*)`;
  return [...text.matchAll(new RegExp(from, 'dgim'))].flatMap((match) => {
    const { registry = '', name, version = '', rest = '' } = match.groups ?? {};
    if (!name) {
      const offset = match.indices?.groups?.version?.[0] ?? 0;
      return [{ offset, version, obstacle: obstacleTo(registry, version, rest, line) }];
    }
    return placesOf(text, `${START}ARG\\s+${name}=['"]?(${VERSION})\\b`).map((place) => {
      const variant = /^[^\s'"]*/.exec(text.slice(place.offset + place.version.length))?.[0] ?? '';
      return { ...place, obstacle: obstacleTo(registry, place.version, variant + rest, line) };
    });
  });
}

function obstacleTo(registry: string, version: string, variant: string, line: NodeLine): string | undefined {
  if (variant.includes('@')) return 'The image is pinned by its digest: raise the tag and the digest together.';
  if (!OFFICIAL_IMAGE.test(registry)) return 'This is not the official image, so its tags are not known: raise it.';
  const hasTag = line.variants.test(variant) || (!version.includes('.') && line.earlierVariants.test(variant));
  return hasTag ? undefined : `No current image of Node ${line.major} is known for this variant: choose another.`;
}
