import * as z from 'zod';
import type { Migration, Setting } from '../../transforms/kit/migration.js';
import { mistakeIn } from './patterns.js';
import { parseSchedule } from './schedule.js';

const flag = z.boolean('must be true or false');
const line = z.string('must be text').min(1, 'must not be empty');
const list = (item: z.ZodString): z.ZodArray<z.ZodString> => z.array(item, 'must be a list, such as [a, b]');
const named = (pattern: RegExp, shape: string): z.ZodString => z.string(shape).regex(pattern, shape);

const patterns = list(line).superRefine((all, context) => {
  for (const [index, pattern] of all.entries()) {
    const message = pattern && mistakeIn(pattern, all.slice(0, index));
    if (message) context.addIssue({ code: 'custom', path: [index], message });
  }
});

const schedule = line.superRefine((text, context) => {
  const message = parseSchedule(text);
  if (typeof message === 'string') context.addIssue({ code: 'custom', message });
});

const verifySettings = z.strictObject({
  command: line.optional().describe('Starts the server for the wire and calls checks, in the sandbox.'),
  env: z
    .record(z.string(), z.string('must be text: put it in quotes'), 'must map names to values')
    .optional()
    .describe('Variables that the server needs in order to start. Use placeholders, never secrets.'),
  scripts: z
    .union(
      [z.literal(false), z.array(line).min(1, 'must not be empty; write false to run none')],
      'must be false, or a list of script names or commands, such as [build, test]',
    )
    .optional()
    .describe('The scripts or commands that must still pass, in place of those that sdkshift finds. false runs none.'),
});

function settingSchema(setting: Setting): z.ZodType {
  if (!('choices' in setting)) return flag.describe(setting.description);
  const { choices, description } = setting;
  return z.enum(choices, `must be ${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}`).describe(description);
}

/** Its return type is the source of `ConfigFile`, so it is left to be inferred. */
export function configSchema(migrations: readonly Migration[]) {
  const switches = migrations.map(({ id, title }) => [id, flag.optional().describe(`Migrate ${title}.`)] as const);
  const declared = migrations.flatMap(({ settings = {} }) => Object.entries(settings));
  const example = migrations.find(({ optIn }) => optIn) ?? migrations[0];
  return z
    .strictObject(
      {
        _extends: named(/^([\w-]+\/)?[\w.-]+(:[\w./-]+\.ya?ml)?$/, 'must be `repo` or `repo:path.yml`').describe(
          "Another repository of the same owner, whose config lies beneath this one and above the organisation's.",
        ),
        enabled: flag.describe('Whether sdkshift does anything in this repository.'),
        forks: flag.describe('Whether a fork is migrated without being named.'),
        migrations: z
          .strictObject(
            Object.fromEntries(switches),
            `must map migration ids to true or false, such as \`${example?.id}: true\``,
          )
          .describe('Switches single migrations on or off.'),
        ignorePaths: patterns.describe('Files that are never edited or reported, in .gitignore syntax.'),
        ignoreRules: list(named(/^[\w-]+\/[\w-]+$/, 'must be a rule id of the form `migration/rule`')).describe(
          'Rules whose follow-ups are left out.',
        ),
        labels: list(line).describe('Labels for new pull requests.'),
        reviewers: list(named(/^@?[\w-]+(\/[\w.-]+)?$/, 'must be a login or `org/team`')).describe(
          'People and teams asked to review new pull requests.',
        ),
        assignees: list(named(/^@?[\w-]+$/, 'must be a login; GitHub assigns no team'))
          .max(10, 'must name at most 10 people, as GitHub assigns no more')
          .describe('People assigned to new pull requests and issues.'),
        automerge: flag.describe(
          "Whether GitHub's auto-merge is on while a pull request is ready and its CI is green.",
        ),
        deadline: z.iso
          .date('must be a date, such as 2027-03-31')
          .describe('The day by which pull requests should be merged. They and the dashboard show it.'),
        note: line
          .max(2000, 'must be at most 2000 characters')
          .describe('A few words for the owners, shown in each pull request and issue.'),
        draft: z
          .literal(['auto', true, false], 'must be auto, true or false')
          .describe('Whether pull requests open as drafts. With auto, those with a blocker do.'),
        commitStyle: z
          .enum(['auto', 'conventional', 'plain'], 'must be auto, conventional or plain')
          .describe('The style of commit subjects and titles. With auto, that of the last 20 commits.'),
        branchPrefix: named(
          /^(?!.*(\.\.|\/\/|\/\.|\.lock\/))\w[\w./-]{0,99}$/,
          'must be the start of a branch name, such as `deps/`',
        ).describe("What comes before the migration's id in the name of a new branch."),
        signOff: flag.describe('Whether commits end with a Signed-off-by line.'),
        dropCommitsBy: list(named(/^[\w-]+(\[bot\])?$/, 'must be a login, such as "autofix-ci[bot]"')).describe(
          "Accounts whose commits on sdkshift's branch do not stop its updates, and are dropped by the next one.",
        ),
        reviewComments: flag.describe('Whether pull requests get review comments.'),
        lockfile: flag.describe('Whether lockfiles are refreshed.'),
        verify: z
          .union([flag, verifySettings], 'must be true, false, or a map with `command`, `env` and `scripts`')
          .describe('Whether, and how, the result is type-checked, run through its scripts and compared on the wire.'),
        ...Object.fromEntries(declared.map(([name, setting]) => [name, settingSchema(setting)])),
        dashboard: named(/^[\w.-]+$/, 'must be the name of a repository, without its owner').describe(
          "The repository that holds the dashboard issue. Read from the organisation's config only.",
        ),
        repositories: list(named(/^!?[\w.*?{},[\]-]+$/, "must be a name or pattern without the owner, such as 'api-*'"))
          .min(1, 'must not be empty; write `enabled: false` to stop everything')
          .describe("The repositories to look at; a leading ! excludes. Read from the organisation's config only."),
        openLimit: z
          .int('must be a whole number')
          .min(0, 'must not be negative')
          .describe(
            "How many pull requests may be open in all repositories. Read from the organisation's config only.",
          ),
        schedule: schedule.describe(
          "The hours in which new pull requests open, as cron with an optional time zone. Read from the organisation's config only.",
        ),
      },
      'must be a map of settings, such as `labels: [dependencies]`',
    )
    .partial()
    .meta({ title: 'sdkshift configuration' });
}

export type ConfigFile = z.infer<ReturnType<typeof configSchema>>;

export function configJsonSchema(migrations: readonly Migration[]): object {
  return z.toJSONSchema(configSchema(migrations), { target: 'draft-7' });
}
