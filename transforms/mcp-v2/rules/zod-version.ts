import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import { declares } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { matchesInComments } from '../../kit/js/rewrite/comments.js';
import { importsOf, replaceSpecifier } from '../../kit/js/rewrite/imports/editor.js';
import { entriesOf, moduleUsesOf } from '../../kit/js/rewrite/imports/statements.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import type { Package } from '../../kit/migration.js';
import { isZodSpecifier } from '../../mcp/registration.js';
import { V1 } from '../../mcp/targets.js';
import { PROTOCOLS, v1 } from '../sdk.js';
import { finalSpecifier } from '../zod/local-name.js';
import { endsOnZod4, zodPlan } from '../zod/plan.js';
import { CONVERTER_FLOOR, requireAtLeast, ZOD_3_FLOOR, ZOD_4_FLOOR } from '../zod/ranges.js';
import { zod3Within } from '../zod/values.js';
import {
  allowsBelow,
  CONVERTER,
  installedVersion,
  isBelow,
  isLocked,
  majorOf,
  ZOD,
  zodImporters,
  zodProviderOf,
} from '../zod/versions.js';

export const zodVersion = defineRule({
  id: 'mcp-v2/zod-version',
  title: 'zod is raised to 4.2, and other zod 3 code imports `zod/v3`',
  why: 'With an older zod a v2 server starts, then fails every `tools/list`. Only proven schemas that reach the SDK move to zod 4. The rest import `zod/v3`, which zod 4 ships and which behaves as before. Where zod stays, its range is held, so that installing v2 does not raise it.',
  before: "// config.ts, which the SDK never sees\nimport { z } from 'zod';",
  after: "// config.ts, which the SDK never sees\nimport { z } from 'zod/v3';",
  runOnProject(project, context) {
    const { raised, conflicts, moving, adapted } = zodPlan(project);
    for (const member of raised.keys()) {
      // An undeclared zod is declared with the other packages that v1 brought, if anything imports it.
      const zod = project.dependencyOf(member.manifest, ZOD);
      if (zod && allowsBelow(zod, ZOD_4_FLOOR)) requireAtLeast(project, member, ZOD, ZOD_4_FLOOR);
      if (declares(member, CONVERTER)) requireAtLeast(project, member, CONVERTER, CONVERTER_FLOOR);
    }
    for (const [member, { file, line, reason }] of conflicts) {
      const message = `zod is raised because ${raised.get(member)}, but ${reason}. Upgrade that, or give it a zod 3 of its own.`;
      context.report({ path: file, line }, 'blocker', message);
    }
    for (const path of zodImporters(project)[3]) {
      const provider = zodProviderOf(project, path);
      const redirected = provider && raised.has(provider) ? project.file(path) : undefined;
      if (redirected && !moving.has(redirected)) redirectZodImports(context, redirected);
      if (provider && !raised.has(provider)) keepZod3(project, provider, path);
    }
    for (const file of moving) redirectZodImports(context, file);
    const users = [
      ...zodImporters(project)[3],
      ...zodImporters(project)[4],
      ...[...adapted.keys()].map(({ call }) => fileOf(call).path),
    ];
    for (const member of new Set(users.map((path) => zodProviderOf(project, path))))
      if (member && declares(member, V1) && !raised.has(member)) holdRange(project, member);
  },
  run(file) {
    // v2 validates through Standard Schema, which zod has had since 3.24.
    const { project, path } = file;
    const provider = zodProviderOf(project, path);
    if (!provider || endsOnZod4(project, path) || !isBelow(installedVersion(project, provider), '3.24.0')) return;
    const calls = v1.callsTo(file, [...PROTOCOLS, 'RequestHandlerExtra'], ...TAKE_SCHEMAS);
    if (calls.some((call) => call.arguments.flatMap(zod3Within).length > 0))
      requireAtLeast(project, provider, ZOD, ZOD_3_FLOOR);
  },
});

const TAKE_SCHEMAS = ['request', 'sendRequest', 'setRequestHandler', 'setNotificationHandler'];

/** zod 3 that came with v1 has to be declared now, or the code would get the zod 4 that comes with v2. */
function keepZod3(project: Project, provider: Package, path: string): void {
  if (declares(provider, V1) && !project.dependencyOf(path, ZOD) && majorOf(project, path) === 3)
    requireAtLeast(project, provider, ZOD, ZOD_3_FLOOR);
}

/** A package manager would otherwise replace the locked zod with the one that v2 asks for, so as to install only one. */
function holdRange(project: Project, member: Package): void {
  const { manifest, dependencies } = member;
  const version = installedVersion(project, member);
  if (!isBelow(version, ZOD_4_FLOOR) || !isLocked(project, member)) return;
  if (project.dependencyChanges.some((change) => change.manifest === manifest && change.name === ZOD)) return;
  const range = `${isBelow(version, '4.0.0') ? '^' : '~'}${version}`;
  const open = dependencies.filter(
    (zod) => zod.name === ZOD && validRange(zod.range) && intersects(zod.range, `>=${ZOD_4_FLOOR}`),
  );
  for (const { section } of open.filter((zod) => zod.section !== 'peerDependencies'))
    project.dependencyChanges.push({ manifest, section, name: ZOD, range });
  if (!isBelow(version, '4.0.0') && !project.dependencyOf(manifest, ZOD))
    project.dependencyChanges.push({ manifest, section: 'dependencies', name: ZOD, range });
}

function redirectZodImports(context: RuleContext, file: SourceFile): void {
  for (const use of moduleUsesOf(file).filter(({ specifier }) => isZodSpecifier(specifier))) {
    const target = finalSpecifier(file, use.specifier);
    if (target === use.specifier) continue;
    const entries = entriesOf(use);
    for (const entry of entries ?? [])
      importsOf(file).move(context, entry, { specifier: target, name: entry.imported });
    if (!entries) replaceSpecifier(use.source, target);
    context.count(use.source);
  }
  const named = file.typed ? [] : matchesInComments(file, /(?<=(?:import\(|@import .*from )['"])zod(\/v3)?(?=['"])/g);
  for (const [[specifier], place] of named) context.edit(place, finalSpecifier(file, specifier));
}
