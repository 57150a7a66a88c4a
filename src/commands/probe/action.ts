import { PROBE } from '../../../transforms/command-line.js';
import type { ProbeRow, ProbeSuite } from '../../../transforms/kit/wire.js';
import { type Colors, counted, printable, shortened } from '../../report/plain-text.js';
import { print, printJson, stdoutColors } from '../output.js';
import type { ProbeFlags } from './command.js';
import { openTarget } from './target.js';

export async function probe(words: readonly string[], isCommand: boolean, flags: ProbeFlags): Promise<void> {
  const suite = await PROBE.load();
  const target = openTarget(words, isCommand, flags, suite);
  try {
    const probes = await suite.run(target.program, target.url);
    if (typeof probes === 'string') throw target.notAServer(probes);
    const passed = probes.every(({ status }) => status === 'passed');
    if (flags.json) printJson({ transport: target.url ? 'http' : 'stdio', passed, probes });
    else print(probeView(probes, suite, stdoutColors()));
    if (!passed) process.exitCode = 1;
  } finally {
    await target.close();
  }
}

function probeView(probes: readonly ProbeRow[], suite: ProbeSuite, colors: Colors): string {
  const lines = probes
    .filter(({ status }) => status !== 'skipped')
    .map(({ status, title, detail }) => {
      const mark = status === 'passed' ? colors.green('ok  ') : colors.red('FAIL');
      const said = detail ? colors.dim(`  ${shortened(printable(detail).replace(/\s+/g, ' '), 200)}`) : '';
      return `${mark}  ${title}${said}`;
    });
  return `${lines.join('\n')}\n\n${colors.bold(conclusion(probes, suite))}\n`;
}

function conclusion(probes: readonly ProbeRow[], suite: ProbeSuite): string {
  const count = (wanted: ProbeRow['status']): number => probes.filter(({ status }) => status === wanted).length;
  if (count('skipped') > 0) return suite.someSkipped(counted(count('skipped'), 'probe'));
  return count('failed') > 0 ? `${count('failed')} of ${counted(probes.length, 'probe')} failed.` : suite.allPassed;
}
