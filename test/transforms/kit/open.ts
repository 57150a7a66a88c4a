import { treeOf } from '../../../src/migrate/tree.js';
import { readPackages } from '../../../src/packages/manifests.js';
import { Project } from '../../../transforms/kit/js/project/project.js';

/** A project whose library is `lib`. By default every file counts as naming it. */
export function open(files: Record<string, string>, mentions = /./) {
  const tree = treeOf(new Map(Object.entries(files)));
  return new Project({ tree, packages: readPackages(tree, 'npm'), settings: { a2aLegacyCompat: true } }, 'migrate', {
    mentions,
    library: { name: 'lib', specifiers: /^lib(\/|$)/, isObject: (path) => path === 'Hub#' },
    declarations: {},
  });
}

export function parsed(path: string, text: string) {
  const file = open({ [path]: text }).file(path);
  if (!file) throw new Error(`${path} does not parse:\n${text}`);
  return file;
}
