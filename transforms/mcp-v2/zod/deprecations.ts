import { perProject } from '../../kit/js/syntax/source-file.js';

/** Whether the linter would refuse a raw shape, since v2 marks the overload that takes one as deprecated. */
export const lintsDeprecations = perProject(({ tree }): boolean =>
  tree.paths
    .filter((path) => /(^|\/)(eslint\.config\.\w+|\.(es|ox)lintrc(\.\w+)?)$/.test(path))
    .some((path) => /no-deprecated|deprecation\/|strictTypeChecked|strict-type-checked/.test(tree.read(path) ?? '')),
);
