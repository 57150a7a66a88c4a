import { unreadableFiles } from '../../kit/js/project/unreadable.js';
import { defineRule } from '../../kit/js/rule.js';

export const unreadableFile = defineRule({ id: 'mcp-v2/unreadable-file', ...unreadableFiles });
