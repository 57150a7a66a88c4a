import { testContract } from './contract.js';

testContract('postgres');
