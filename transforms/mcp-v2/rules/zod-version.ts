import { startOf } from '../../kit/edits.js';
import { importsOf, replaceSpecifier } from '../../kit/imports/editor.js';
import { moduleUsesOf, statementsOf } from '../../kit/imports/statements.js';
import type { Package } from '../../kit/migration.js';
import { declares } from '../../kit/packages.js';
import type { Project } from '../../kit/project.js';
import { packageNameOf } from '../../kit/resolve.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp, type SourceFile } from '../../kit/source-file.js';
import { V1 } from '../../mcp/targets.js';
import { callsTo, PROTOCOLS } from '../sdk.js';
import { finalSpecifier } from '../zod/name.js';
import { endsOnZod4, zodPlan } from '../zod/plan.js';
import { CONVERTER_FLOOR, requireAtLeast, ZOD_3_FLOOR, ZOD_4_FLOOR } from '../zod/ranges.js';
import { placeOf, type Site } from '../zod/sites.js';
import { zod3Within } from '../zod/values.js';
import {
  allowsBelow,
  CONVERTER,
  installedVersion,
  isBelow,
  isZodSpecifier,
  majorOf,
  providerOf,
  ZOD,
  zodImporters,
} from '../zod/versions.js';

export const zodVersion = defineRule({
  id: 'mcp-v2/zod-version',
  title: 'zod is raised to 4.2, and other zod 3 code imports `zod/v3`',
  why: 'With an older zod a v2 server starts, then fails every `tools/list`. Only the schemas that reach the SDK move to zod 4. The rest import `zod/v3`, which zod 4 ships and which behaves as before.',
  before: "// config.ts, which the SDK never sees\nimport { z } from 'zod';",
  after: "// config.ts, which the SDK never sees\nimport { z } from 'zod/v3';",
  runOnProject(project) {
    const { raised, conflicts, moving, sites } = zodPlan(project);
    for (const member of raised.keys()) {
      // An undeclared zod is declared with the other packages that v1 brought, if anything imports it.
      const zod = project.dependencyOf(member.manifest, ZOD);
      if (zod && allowsBelow(zod, ZOD_4_FLOOR)) requireAtLeast(project, member, ZOD, ZOD_4_FLOOR);
      if (declares(member, CONVERTER)) requireAtLeast(project, member, CONVERTER, CONVERTER_FLOOR);
    }
    for (const [member, { file, line, reason }] of conflicts) {
      const message = `zod is raised because ${raised.get(member)}, but ${reason}. Upgrade that, or give it a zod 3 of its own.`;
      project.followUpAt(file, line, 'blocker', message);
    }
    for (const path of zodImporters(project)[3]) {
      const provider = providerOf(project, path);
      const redirected = provider && raised.has(provider) ? project.file(path) : undefined;
      if (redirected && !moving.has(redirected)) redirect(redirected);
      if (provider && !raised.has(provider)) keepZod3(project, provider, path);
    }
    for (const file of moving) redirect(file);
    for (const site of sites) if (site.major === 4) reportSuppliers(site);
  },
  run(file) {
    // v2 validates through Standard Schema, which zod has had since 3.24.
    const { project, path } = file;
    const provider = providerOf(project, path);
    if (!provider || endsOnZod4(project, path) || !isBelow(installedVersion(project, provider), '3.24.0')) return;
    const calls = callsTo(file, [...PROTOCOLS, 'RequestHandlerExtra'], ...TAKE_SCHEMAS);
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

/** v1 took either major, so a schema from another package may be zod 3 even where the project's own are not. */
function reportSuppliers(site: Site): void {
  const { project, path } = fileOf(site.call);
  for (const specifier of site.parts.suppliers) {
    const dependency = project.dependencyOf(path, packageNameOf(specifier));
    if (dependency?.aliasOf === ZOD || dependency?.peers?.zod !== undefined) continue;
    const message = `A schema here comes from \`${specifier}\`. If that package builds it with a zod older than 4.2, v2 fails every list request: upgrade the package.`;
    followUp(placeOf(site), 'check', message);
  }
}

function redirect(file: SourceFile): void {
  for (const { specifier, source } of moduleUsesOf(file).filter((use) => isZodSpecifier(use.specifier))) {
    const target = finalSpecifier(file, specifier);
    if (target === specifier) continue;
    const statement = statementsOf(file).find((candidate) => candidate.source === source);
    for (const entry of statement?.entries ?? [])
      importsOf(file).move(entry, { specifier: target, name: entry.imported });
    if (!statement) replaceSpecifier(source, target);
    file.credit(source);
  }
  for (const comment of file.typed ? [] : file.comments) {
    for (const match of file.textOf(comment).matchAll(/(?<=(?:import\(|@import .*from )['"])zod(\/v3)?(?=['"])/g)) {
      const start = startOf(comment) + match.index;
      file.edits.replace({ start, end: start + match[0].length }, finalSpecifier(file, match[0]));
    }
  }
}
