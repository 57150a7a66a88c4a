import { z } from 'zod';
import { migrations } from '../../../transforms/index.js';

const flag = z.boolean('must be true or false');
const line = z.string('must be text').min(1, 'must not be empty');
const list = (item: z.ZodString): z.ZodArray<z.ZodString> => z.array(item, 'must be a list, such as [a, b]');
const named = (pattern: RegExp, shape: string): z.ZodString => z.string(shape).regex(pattern, shape);

const verifySettings = z.strictObject({
  command: line.optional().describe('Starts the server for the wire check, in the sandbox.'),
  env: z
    .record(z.string(), z.string('must be text: put it in quotes'), 'must map names to values')
    .optional()
    .describe('Variables that the server needs in order to start. Use placeholders, never secrets.'),
});

export const configSchema = z
  .strictObject(
    {
      _extends: named(/^([\w-]+\/)?[\w.-]+(:[\w./-]+\.ya?ml)?$/, 'must be `repo` or `repo:path.yml`').describe(
        "Another repository of the same owner, whose config lies beneath this one and above the organisation's.",
      ),
      enabled: flag.describe('Whether sdkshift does anything in this repository.'),
      forks: flag.describe('Whether a fork is migrated without being named.'),
      migrations: z
        .strictObject(
          Object.fromEntries(migrations.map(({ id, title }) => [id, flag.optional().describe(`Migrate ${title}.`)])),
          'must map migration ids to true or false, such as `mcp-2026: true`',
        )
        .describe('Switches single migrations on or off.'),
      ignorePaths: list(line).describe('Files that are never edited or reported, in .gitignore syntax.'),
      ignoreRules: list(named(/^[\w-]+\/[\w-]+$/, 'must be a rule id of the form `migration/rule`')).describe(
        'Rules whose follow-ups are left out.',
      ),
      labels: list(line).describe('Labels for new pull requests.'),
      reviewers: list(named(/^@?[\w-]+(\/[\w.-]+)?$/, 'must be a login or `org/team`')).describe(
        'People and teams asked to review new pull requests.',
      ),
      draft: z
        .literal(['auto', true, false], 'must be auto, true or false')
        .describe('Whether pull requests open as drafts. With auto, those with a blocker do.'),
      commitStyle: z
        .enum(['auto', 'conventional', 'plain'], 'must be auto, conventional or plain')
        .describe('The style of commit subjects and titles. With auto, that of the last 20 commits.'),
      reviewComments: flag.describe('Whether pull requests get review comments.'),
      lockfile: flag.describe('Whether lockfiles are refreshed.'),
      verify: z
        .union([flag, verifySettings], 'must be true, false, or a map with `command` and `env`')
        .describe('Whether, and how, the result is type-checked and compared on the wire.'),
      a2aLegacyCompat: flag.describe('Whether a migrated A2A agent keeps serving and calling 0.3 peers.'),
      dashboard: named(/^[\w.-]+$/, 'must be the name of a repository, without its owner').describe(
        "The repository that holds the dashboard issue. Read from the organisation's config only.",
      ),
    },
    'must be a map of settings, such as `labels: [dependencies]`',
  )
  .partial()
  .meta({ title: 'sdkshift configuration' });

export type ConfigFile = z.infer<typeof configSchema>;

export function configJsonSchema(): object {
  return z.toJSONSchema(configSchema, { target: 'draft-7' });
}
