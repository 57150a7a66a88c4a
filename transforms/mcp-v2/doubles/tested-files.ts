import { importsFrom, ownerOf } from '../../kit/js/project/packages.js';
import { perFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { V1_SPECIFIER } from '../../mcp/targets.js';
import { mocksIn } from './mocks.js';

/**
 * The files that a test file's stand-ins may be given to. A file that mocks the SDK and imports no code that uses it
 * is a set-up file, or loads a build, so its mocks are for the whole package.
 */
export const filesServedBy = perFile((test): ReadonlySet<string> => {
  const { project, path } = test;
  const linked = project.graph.linkedTo([path]);
  const usesSdk = (other: string): boolean => !isTestFile(other) && importsFrom(project, other, V1_SPECIFIER);
  if (mocksIn(test).length === 0 || [...linked].some(usesSdk)) return linked;
  const shipped = project.files.map((file) => file.path).filter((other) => !isTestFile(other));
  return new Set([...linked, ...shipped.filter((other) => ownerOf(project, other) === ownerOf(project, path))]);
});
