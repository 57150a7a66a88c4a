import { lineAt } from './edits.js';
import type { Project } from './project.js';

/** By kind of file, where a Node version is written. The group holds one version or several. */
const PLACES: readonly (readonly [file: RegExp, version: RegExp])[] = [
  [/(^|\/)package\.json$/, /"engines"\s*:\s*\{[^}]*?"node"\s*:\s*"([^"<]*)/dg],
  [/(^|\/)\.(nvmrc|node-version)$/, /^\W*(v?\d+)/dg],
  [/(^|\/)\.tool-versions$/, /^nodejs\s+(\d+)/dgm],
  [/(^|\/|\.)(Docker|Container)file(\.[\w-]+)?$/i, /^\W*FROM\s+(?:--\S+\s+)*(?:\S+\/)?node:(\d+)/dgim],
  [
    /^\.github\/.*\.ya?ml$/,
    /^[ \t-]*node(?:[-_]versions?)?:[ \t]*((?:[^#\n$]*)(?:\r?\n[ \t]*-[ \t]*['"]?\d[^\n]*)*)/dgm,
  ],
  [/(^|\/)(\.gitlab-ci|\.circleci\/config|(docker-)?compose)\.ya?ml$/, /image:\s*['"]?(?:cimg\/)?node:(\d+)/dg],
];

export interface NodeVersion {
  readonly path: string;
  readonly line: number;
  readonly major: number;
}

/** The places that name a Node version below `lowest`, in files that bear on these package folders. */
export function nodeVersionsBelow(project: Project, lowest: number, dirs: readonly string[]): NodeVersion[] {
  const bearsOn = (path: string): boolean => {
    const dir = project.packagesAbove(path)[0]?.dir ?? '';
    return dirs.includes(dir) || (dir === '' && !path.endsWith('package.json'));
  };
  return project.tree.paths.flatMap((path) => {
    const pattern = PLACES.find(([file]) => file.test(path))?.[1];
    const text = pattern && bearsOn(path) ? (project.tree.read(path) ?? '') : '';
    return [...(pattern ? text.matchAll(pattern) : [])].flatMap((match) => {
      const major = Math.min(...[...(match[1] ?? '').matchAll(/(?<![\d.])\d+/g)].map(Number));
      return major < lowest ? [{ path, line: lineAt(text, match.indices?.[1]?.[0] ?? 0), major }] : [];
    });
  });
}
