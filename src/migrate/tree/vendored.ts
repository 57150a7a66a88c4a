const INSTALLED = /(?:^|\/)(?:node_modules|bower_components|jspm_packages|\.yarn|\.pnpm-store|\.venv|site-packages)\//;
const VENDORED = /(?:^|\/)(?:_?vendor|vendored|third[-_]?party)\//i;

/** Whether a package manager put the file there. */
export function isInstalled(path: string): boolean {
  return INSTALLED.test(path);
}

/** Whether the file lies in a folder for copies of other people's code. */
export function isVendored(path: string): boolean {
  return VENDORED.test(path);
}

/**
 * Sets whole vendored packages apart. A loose vendored file has no manifest but ours, so it
 * leans on our dependencies and stays in view.
 */
export function splitVendoredPackages(paths: readonly string[]): { own: string[]; packaged: string[] } {
  const manifests = paths.filter((path) => isVendored(path) && /\/(?:package|composer)\.json$/.test(path));
  const folders = new Set(manifests.map((path) => path.slice(0, path.lastIndexOf('/'))));
  const inPackage = (path: string): boolean =>
    isVendored(path) && Array.from(path.matchAll(/\//g)).some(({ index }) => folders.has(path.slice(0, index)));
  return { own: paths.filter((path) => !inPackage(path)), packaged: paths.filter(inPackage) };
}
