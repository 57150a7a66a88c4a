import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import type { External } from '../../kit/js/analysis/flow/values.js';
import { defineRule } from '../../kit/js/rule.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { anyVersion, v1PathOf } from '../sdk.js';
import { placeOf, type SchemaSite, schemaSitesIn } from '../zod/sites.js';
import { majorOfValue } from '../zod/values.js';
import { ZOD } from '../zod/versions.js';

export const zod3Schema = defineRule({
  id: 'mcp-v2/zod-3-schema',
  title: 'A zod 3 schema is handed to v2',
  why: 'v2 cannot turn a zod 3 schema into JSON Schema. The server starts, and then fails every `tools/list`.',
  before:
    "import { z } from 'zod/v3';\nserver.registerTool('find', { inputSchema: z.object({ text: z.string() }) }, find);",
  after:
    "import { z } from 'zod';\nserver.registerTool('find', { inputSchema: z.object({ text: z.string() }) }, find);",
  runsIn: 'review',
  run(file, context) {
    for (const site of schemaSitesIn(file, anyVersion).filter(
      (candidate) => candidate.kind !== 'ready' && !isOnV1(candidate),
    )) {
      if (![...site.parts.values].some((value) => isSurelyZod3(value, site))) continue;
      const message =
        'This is a zod 3 schema, so v2 fails every list request. Build it with zod 4.2 or later, or pass it through `fromZod3()` if the package has that helper.';
      context.report(placeOf(site), 'blocker', message);
    }
  },
});

const isOnV1 = ({ call }: SchemaSite): boolean => anyVersion.valuesOf(call.callee).every(v1PathOf);

/** A range that allows both majors says nothing until a lockfile does. */
function isSurelyZod3(value: External, { call }: SchemaSite): boolean {
  const { project, path } = fileOf(value.origin ?? call);
  const zod = project.dependencyOf(path, ZOD);
  const open = value.specifier === ZOD && zod && !zod.peers && validRange(zod.range) && intersects(zod.range, '>=4');
  return majorOfValue(value, call) === 3 && !open;
}
