import type { Routes } from '../sandbox/gateway.js';

/** Where a package manager may go: these registries and the operator's download hosts, by the operator's proxy. */
export function routesTo(
  registries: readonly string[],
  proxy = process.env.HTTPS_PROXY ?? process.env.https_proxy,
  noProxy = process.env.NO_PROXY ?? process.env.no_proxy,
): Routes {
  const downloadHosts = list(process.env.SDKSHIFT_DOWNLOAD_HOSTS).map((host) => `https://${host}`);
  const direct = list(noProxy).map((host) => host.replace(/^\*?\./, ''));
  const isDirect = ({ hostname }: URL): boolean =>
    direct.some((host) => host === '*' || `.${hostname}`.endsWith(`.${host}`));
  return {
    allowed: [...registries, ...downloadHosts].filter((url) => URL.canParse(url)).map((url) => new URL(url)),
    proxyFor: (target) => (proxy && URL.canParse(proxy) && !isDirect(target) ? new URL(proxy) : undefined),
  };
}

function list(text: string | undefined): string[] {
  return text?.split(/[\s,]+/).filter(Boolean) ?? [];
}
