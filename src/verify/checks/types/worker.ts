// A process of its own, because a repository's types can take any amount of time and memory.
import { text } from 'node:stream/consumers';
import { runTypeJob } from './checker.js';

process.stdout.write(JSON.stringify(runTypeJob(JSON.parse(await text(process.stdin)))));
