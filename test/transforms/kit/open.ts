import { treeOf } from '../../../src/migrate/tree.js';
import { readPackages } from '../../../src/packages/manifests.js';
import { Project } from '../../../transforms/kit/project.js';

/** A project in which every file is looked at, and `lib` is the only library. */
export function open(files: Record<string, string>) {
  const tree = treeOf(new Map(Object.entries(files)));
  return new Project(
    { tree, packages: readPackages(tree, 'npm'), settings: { a2aLegacyCompat: true } },
    { mentions: /./, words: /./, libraries: [{ name: 'lib', specifiers: /^lib(\/|$)/ }], declarations: {} },
  );
}

export function parsed(path: string, text: string) {
  const file = open({ [path]: text }).file(path);
  if (!file) throw new Error(`${path} does not parse:\n${text}`);
  return file;
}
