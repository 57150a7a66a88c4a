import lt from 'semver/functions/lt.js';
import valid from 'semver/functions/valid.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { V1 } from '../../mcp/targets.js';

/** The release of v1 from which its transports do as those of v2 do. */
const SINCE = {
  chainedCallbacks: '1.13.2',
  mergedEnvironment: '1.15.1',
  /** Node's HTTP transport read 4 MiB at most until this release, and has again since `bodyLimit`. */
  unlimitedNodeBody: '1.25.0',
  oneConnection: '1.26.0',
  abortOnClose: '1.26.0',
  stdioLimit: '1.30.0',
  bodyLimit: '1.30.1',
  sameOriginRedirects: '1.32.0',
};

/** Whether a file runs on a release from before a change. One that is not known is taken to be old. */
export function predates({ project, path }: SourceFile, change: keyof typeof SINCE): boolean {
  const version = project.dependencyOf(path, V1)?.version;
  return !version || !valid(version) || lt(version, SINCE[change]);
}
