import { REVISION } from '../../../transforms/mcp-2026/wire/requests.js';
import { type Colors, counted, printable, shortened } from '../../report/plain-text.js';

export interface Row {
  readonly id: string;
  readonly title: string;
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly detail?: string;
}

export interface ProbeResult {
  readonly transport: 'http' | 'stdio';
  readonly passed: boolean;
  readonly probes: readonly Row[];
}

export function probeView({ passed, probes }: ProbeResult, colors: Colors): string {
  const lines = probes
    .filter(({ status }) => status !== 'skipped')
    .map(({ status, title, detail }) => {
      const mark = status === 'passed' ? colors.green('ok  ') : colors.red('FAIL');
      const said = detail ? colors.dim(`  ${shortened(printable(detail).replace(/\s+/g, ' '), 200)}`) : '';
      return `${mark}  ${title}${said}`;
    });
  const count = (wanted: Row['status']): number => probes.filter(({ status }) => status === wanted).length;
  const verdict = passed
    ? `The server speaks ${REVISION}, and still serves 2025 clients.`
    : count('skipped') > 0
      ? `The server does not speak ${REVISION}, so ${counted(count('skipped'), 'probe')} did not run. To move it: sdkshift migrate --only mcp-v2,mcp-2026`
      : `${count('failed')} of ${counted(probes.length, 'probe')} failed.`;
  return `${lines.join('\n')}\n\n${colors.bold(verdict)}\n`;
}
