import { readBehind } from '../../kit/js/analysis/bindings.js';
import { defineRule } from '../../kit/js/rule.js';
import { MEMBERS } from '../../kit/js/syntax/nodes.js';
import { compatName } from '../compat/module.js';
import { sideOf } from '../imports/homes.js';
import { v1 } from '../sdk.js';

export const errorNames = defineRule({
  id: 'mcp-v2/error-names',
  title: 'An error code keeps its name',
  why: '`ProtocolErrorCode` has no name for a timeout or a closed connection, and names codes that v1 left to applications. A lookup by number reads a table of the old names.',
  before: 'log(ErrorCode[error.code]);',
  after: 'log(ERROR_NAMES[error.code]);',
  run(file, context) {
    for (const { computed, object, property } of file.text.includes('ErrorCode') ? file.find(...MEMBERS) : [])
      if (computed && readBehind(property, 'code') && v1.exportNameOf(object) === 'ErrorCode')
        context.edit(object, compatName(file, sideOf(file), 'ERROR_NAMES'));
  },
});
