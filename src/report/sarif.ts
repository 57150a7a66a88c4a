import manifest from '#package.json' with { type: 'json' };
import type { RuleInfo, Severity } from '../../transforms/kit/migration.js';
import type { ReviewFinding } from './review.js';

const LEVELS: Record<Severity, string> = { blocker: 'error', check: 'warning', info: 'note' };

/** SARIF 2.1.0. Code scanning wants paths from the repository's root: `prefix` leads from there to the folder. */
export function sarif(findings: readonly ReviewFinding[], rules: readonly RuleInfo[], prefix: string): object {
  const named = rules.filter(({ id }) => findings.some(({ rule }) => rule === id));
  const driver = {
    name: 'sdkshift',
    semanticVersion: manifest.version,
    rules: named.map(({ id, title, why, security }) => ({
      id,
      shortDescription: { text: title },
      fullDescription: { text: why },
      help: { text: `${why}\n\nFor code before and after: sdkshift explain ${id}` },
      properties: { tags: security ? ['security'] : [] },
    })),
  };
  const results = findings.map(({ rule, severity, file, line, message, fingerprint }) => ({
    ruleId: rule,
    level: LEVELS[severity],
    // In SARIF's plain text, square brackets make a link.
    message: { text: message.replace(/[[\]]/g, '\\$&') },
    locations: [
      {
        physicalLocation: {
          artifactLocation: {
            uri: `${prefix}${file}`.split('/').map(encodeURIComponent).join('/'),
            uriBaseId: '%SRCROOT%',
          },
          region: { startLine: line },
        },
      },
    ],
    // Code scanning reads the first key alone.
    partialFingerprints: { primaryLocationLineHash: fingerprint, 'sdkshift/v1': fingerprint },
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, results }],
  };
}
