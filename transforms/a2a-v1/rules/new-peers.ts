import { defineRule } from '../../kit/js/rule.js';
import { isTestFile } from '../../kit/migration.js';
import { copiesIn } from '../boundary/copies.js';
import { takes } from '../boundary/names.js';
import { requestReadIn, serves } from '../boundary/own-endpoints.js';

const NOT_YET = 'Protocol 1.0 is not offered yet';

export const newPeers = defineRule({
  id: 'a2a-v1/new-peers',
  title: 'Protocol 1.0 is not offered yet',
  why: 'Callers on 0.3 are served as before. One on 1.0 needs a card in its own form, and sends other method names and fields, which would get past any check that your code makes on the body of a request. Where it makes one, 1.0 stays off.',
  before: "if (req.body.method === 'message/send') await charge(req);",
  after: "if (['message/send', 'SendMessage'].includes(req.body.method)) await charge(req);",
  runOnProject(project, context) {
    const keepsOld = project.settings.a2aLegacyCompat !== false;
    for (const copy of copiesIn(project).all) {
      const shipped = copy.imports.filter(({ file }) => !isTestFile(file.path));
      const server = shipped.find(({ specifier }) => specifier.includes('/server'));
      const read = requestReadIn(copy);
      if (read && keepsOld && !serves(copy)) {
        context.report(read, 'info', `${NOT_YET}, as this code answers requests by hand, in their 0.3 form.`);
      } else if (read && keepsOld) {
        const message = `${NOT_YET}, as this code looks at requests in their 0.3 form, and a 1.0 request would get past it. Handle both forms, then set \`serveNew\` in \`${copy.folder}/settings${copy.extension}\`.`;
        context.report(read, 'info', message);
      } else if (read) {
        context.report(
          read,
          'blocker',
          'This code looks at requests in their 0.3 form, and only 1.0 is served now. Have it read the 1.0 methods and fields.',
        );
      }
      if (!server) continue;
      const at = server.file.at(server.span);
      if (!takes(copy, 'agentCardHandler', 'A2AExpressApp') && takes(copy, 'DefaultRequestHandler')) {
        const how = serves(copy)
          ? `Answer a request for it that has \`A2A-Version: 1.0\` with \`toNewCard(card)\`, from \`${copy.folder}/convert${copy.extension}\``
          : 'Serve the handler through `JsonRpcTransportHandler`, and list a 1.0 interface';
        context.report(
          at,
          keepsOld ? 'info' : 'blocker',
          `${NOT_YET} on the agent's card, which your own code serves. ${how}.`,
        );
      }
      if (takes(copy, 'grpcService'))
        context.report(at, keepsOld ? 'info' : 'blocker', `${NOT_YET} over gRPC, where it is a service of its own.`);
    }
  },
});
