export { openDatabase } from './database.js';
export { postgresOutcomes } from './outcomes.js';
export { postgresPacer } from './pacer.js';
export { postgresQueue } from './queue.js';
