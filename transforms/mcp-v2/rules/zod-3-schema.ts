import { defineRule } from '../../kit/rule.js';
import { V1 } from '../../mcp/targets.js';
import { placeOf, sitesIn } from '../zod/sites.js';

export const zod3Schema = defineRule({
  id: 'mcp-v2/zod-3-schema',
  title: 'A zod 3 schema is handed to v2',
  why: 'v2 cannot turn a zod 3 schema into JSON Schema. The server starts, and then fails every `tools/list`.',
  before:
    "import { z } from 'zod/v3';\nserver.registerTool('find', { inputSchema: z.object({ text: z.string() }) }, find);",
  after:
    "import { z } from 'zod';\nserver.registerTool('find', { inputSchema: z.object({ text: z.string() }) }, find);",
  readsNewSdk: true,
  run(file) {
    const isOld = (site: ReturnType<typeof sitesIn>[number]): boolean =>
      file.project.flow
        .sources(site.call.callee)
        .every((value) => value.kind !== 'external' || value.specifier.startsWith(V1));
    for (const site of sitesIn(file)) {
      if (site.major !== 3 || site.kind === 'ready' || site.parts.values.size === 0 || isOld(site)) continue;
      const message =
        'This is a zod 3 schema, so v2 fails every list request. Build it with zod 4.2 or later, or pass it through `fromZod3()` if the package has that helper.';
      file.followUp(placeOf(site), 'blocker', message);
    }
  },
});
