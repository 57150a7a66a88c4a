// A lockfile pins each git or URL dependency to a commit or a checksum, and lists what that package needs. That is
// enough to resolve everything around it, so one that does not change is kept without being fetched.

const REMOTE_RANGE =
  /^(?:(?:https?|git|git\+(?:https?|ssh)):\/\/|(?:github|gitlab|bitbucket|gist):|git@[\w.-]+:|\w[\w.-]*\/\w[\w.-]*(?:#|$))/;
const GIT_ADDRESS = /^(?:git|ssh|git\+(?:https?|ssh)):|\.git#/;
/** Where managers download a commit from, whichever way the manifest names it. */
const COMMIT_ARCHIVE = /^https:\/\/(?:codeload\.github\.com|gitlab\.com|bitbucket\.org)\/.*[\da-f]{40}/;

export function isRemoteRange(range: string): boolean {
  return REMOTE_RANGE.test(range);
}

/** Whether an address in a lockfile is that of a git or URL dependency, and not of another registry's package. */
export function isPinnedSource(url: string, lockText: string): boolean {
  if (GIT_ADDRESS.test(url) || COMMIT_ARCHIVE.test(url)) return true;
  const leads = lockText.split(url.replace(/#.*/, '')).slice(0, -1);
  return (
    url.startsWith('http') && leads.some((text) => /(?:@|specifier: '?|(?<!"resolved)": ")$/.test(text.slice(-20)))
  );
}
