import type { Project } from '../../kit/js/project/project.js';

/** Each group of files shares one copy of a package, so it stays on v1 whole or not at all. That can reach other groups. */
export function holdTogether(project: Project, groups: readonly (readonly string[])[]): void {
  const isSplit = (group: readonly string[]): boolean =>
    group.some((path) => project.held.has(path)) && !group.every((path) => project.held.has(path));
  for (let group = groups.find(isSplit); group; group = groups.find(isSplit))
    for (const path of group) project.hold(path);
}
