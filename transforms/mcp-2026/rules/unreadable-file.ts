import { unreadableFiles } from '../../kit/js/project/unreadable.js';
import { defineRule } from '../../kit/js/rule.js';

export const unreadableFile = defineRule({ id: 'mcp-2026/unreadable-file', ...unreadableFiles });
