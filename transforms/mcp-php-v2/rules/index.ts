import type { PhpRule } from '../../kit/php/rule.js';
import { rulesBeside } from '../../kit/rule-folder.js';

export const rules = await rulesBeside<PhpRule>(import.meta.url);
