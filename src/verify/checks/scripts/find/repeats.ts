import type { Gate } from './gates.js';
import { kindOfProgram, rewritesFiles } from './programs.js';
import type { Step } from './steps.js';

/** Words that make no difference to what a well-known tool finds when it runs once. */
const NO_DIFFERENCE = /^(?:run|--run|--ci|--coverage|--silent|--verbose|--no-watch|--watch(?:All)?=false)$/;

/** The gates without the steps that an earlier one has, and without those that are left with none. */
export function withoutRepeats(gates: readonly Gate[]): Gate[] {
  const measured = new Set(gates.flatMap(({ steps }) => steps.filter(measuresCoverage).map(keyOf)));
  const seen = new Set<string>();
  return gates.flatMap((gate) => {
    // After a new step of unknown effect, such as `rm -rf dist`, an old one may be needed again.
    let isDisturbed = false;
    // What runs after a fixer sees mended code, and so stands in for no other gate.
    let isMended = false;
    const steps = gate.steps.filter((step) => {
      const key = keyOf(step);
      // A run with coverage proves all that a plain one does, and the thresholds too.
      const isRepeat = seen.has(key) || (measured.has(key) && !measuresCoverage(step));
      if (isRepeat && !(isDisturbed && !onlyChecks(step))) return false;
      if (!isMended) seen.add(key);
      isMended ||= step.programs.some(rewritesFiles);
      isDisturbed ||= !onlyChecks(step) && !isRepeat && !(step.program && kindOfProgram(step.program));
      return true;
    });
    return steps.length > 0 ? { ...gate, steps } : [];
  });
}

/** Whether it is known to leave nothing that a later step needs. */
export function onlyChecks({ program }: Step): boolean {
  const kind = program && kindOfProgram(program);
  return kind !== undefined && kind !== 'build';
}

function measuresCoverage({ program }: Step): boolean {
  return program?.args.includes('--coverage') ?? false;
}

function keyOf({ dir, command, program, variables }: Step): string {
  if (!program || !kindOfProgram(program)) return JSON.stringify([dir, variables, command]);
  const launch = command.split(' ').slice(0, program.index);
  const args = program.args.filter((arg) => !NO_DIFFERENCE.test(arg)).sort();
  return JSON.stringify([dir, variables, launch, program.name, args]);
}
