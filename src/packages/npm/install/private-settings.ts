import type { Private } from '../../mask.js';
import { type OperatorSettings, PUBLIC_REGISTRY } from './operator-settings.js';

const SCOPED = /@[\w.-]+[/+][\w.-]*\w/g;
/** Where managers and stack traces name a package without a scope. */
const UNSCOPED =
  /(?<=node_modules\/|<registry>\/|find package "|versions for ")\w[\w.-]*|(?<![\w@./+-])\w[\w.-]*(?=@["']?(?:[\d^~*<>]|npm:|latest))/g;

export function privateOf({ credentials, registry, scopes, routes }: OperatorSettings): Private {
  const secrets = Object.entries(credentials).flatMap(([key, value]) => {
    if (key.endsWith(':username')) return [];
    if (key.endsWith(':_authToken')) return value;
    const plain = Buffer.from(value, 'base64').toString();
    return [value, plain, plain.slice(plain.indexOf(':') + 1)];
  });
  return {
    secrets,
    registries: routes.allowed.filter(({ href }) => href !== PUBLIC_REGISTRY),
    packagesIn(text) {
      const scoped = (text.match(SCOPED) ?? []).map((name) => name.replace('+', '/'));
      // Behind a private default registry, any name may be a private one.
      if (registry !== PUBLIC_REGISTRY) return [...scoped, ...(text.match(UNSCOPED) ?? [])];
      return scoped.filter((name) => name.slice(0, name.indexOf('/')) in scopes);
    },
  };
}
