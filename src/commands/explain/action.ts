import { migrations } from '../../../transforms/index.js';
import { loadRules } from '../../migrate/rules.js';
import { columns } from '../../report/plain-text.js';
import { explanation } from '../../report/rules.js';
import { UsageError } from '../../user-error.js';
import { stdoutColors } from '../output.js';

export async function explain(asked: string | undefined): Promise<void> {
  if (asked === undefined) {
    return printRows(
      migrations.map(({ id, title, optIn }) => [id, `Migrates ${title}${optIn ? ', when asked for' : ''}`]),
    );
  }
  const id = asked.trim().toLowerCase();
  const named = migrations.find((migration) => migration.id === id.split('/')[0]);
  const rules = await loadRules(named ? [named] : migrations);
  if (named?.id === id) return printRows(rules.map((rule) => [rule.id, rule.title]));

  const matches = rules.filter((rule) => rule.id === id || rule.id.endsWith(`/${id}`));
  if (matches.length > 0) {
    process.stdout.write(matches.map((rule) => explanation(rule, stdoutColors())).join('\n'));
    return;
  }
  const words = id
    .slice(id.indexOf('/') + 1)
    .split('-')
    .filter((word) => word.length > 2);
  const near = rules
    .filter((rule) => words.some((word) => rule.id.slice(rule.id.indexOf('/')).includes(word)))
    .slice(0, 5);
  const hint = near.length > 0 ? ` Did you mean ${near.map((rule) => rule.id).join(', ')}?` : '';
  throw new UsageError(
    `There is no rule "${asked}".${hint} \`sdkshift explain${named ? ` ${named.id}` : ''}\` lists what there is.`,
  );
}

function printRows(rows: readonly (readonly string[])[]): void {
  process.stdout.write(`${columns(rows).join('\n')}\n`);
}
